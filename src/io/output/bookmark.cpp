#include "io/output/bookmark.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t bookmark_version = 1;

fs::path folder_holding(const std::string& file) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(file.empty() ? "./" : file, error).parent_path(), error);
}

void write_path(const std::string& path, const std::string& kept_in, NoteWriter& notes) {
  const bool is_stream = path.empty() || path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  const fs::path whole = is_stream ? fs::path(path) : folder_holding(path) / fs::path(path).filename();
  notes.text(whole.string());
  notes.text(is_stream || kept_in.empty() ? "" : whole.lexically_relative(folder_holding(kept_in)).string());
}

/// A file that has moved along with the bookmark comes before one that has stayed behind.
std::string read_path(NoteReader& notes, const std::string& kept_in) {
  fs::path path = notes.text();
  const std::string_view relative = notes.text();
  std::error_code error;
  if (!kept_in.empty() && !relative.empty()) {
    const auto is_there = [&](const fs::path& file) {
      return fs::exists(file, error) || fs::exists(OutputFile::draft_of(file), error);
    };
    const fs::path beside = (folder_holding(kept_in) / relative).lexically_normal();
    if (is_there(beside) || !is_there(path)) path = beside;
  }
  const std::string from_here = path.lexically_relative(fs::current_path(error));
  return from_here.empty() || from_here.starts_with("..") ? path.string() : from_here;
}

}  // namespace

std::string encode_bookmark(const Bookmark& bookmark, const std::string& kept_in) {
  NoteWriter notes;
  notes.count(bookmark_version);
  notes.number(bookmark.time);
  notes.number(bookmark.origin);
  notes.number(bookmark.every.value_or(0));
  notes.count(bookmark.watch.size());
  for (const std::string& path : bookmark.watch) notes.text(path);
  for (const Bookmark::Entry& entry : bookmark.entries) {
    write_path(entry.path, kept_in, notes);
    notes.mark(entry.mark);
    notes.text(entry.notes);
  }
  return notes.bytes();
}

Bookmark decode_bookmark(std::string_view bytes, const std::string& kept_in) {
  Bookmark bookmark;
  if (bytes.empty()) return bookmark;
  NoteReader notes(bytes);
  if (const std::uint64_t version = notes.count(); version != bookmark_version) {
    throw InputError(
        fmt::format("the checkpoint records its outputs in format {}, and this Carom reads format {}. Use "
                    "the Carom that wrote it.",
                    version, bookmark_version));
  }
  bookmark.time = notes.number();
  bookmark.origin = notes.number();
  if (const double every = notes.number(); every != 0) bookmark.every = every;
  for (std::uint64_t left = notes.count(); left > 0; --left) bookmark.watch.emplace_back(notes.text());
  for (Bookmark::Entry& entry : bookmark.entries) {
    entry = {read_path(notes, kept_in), notes.mark(), std::string(notes.text())};
  }
  return bookmark;
}

Outputs outputs_of(std::string_view bookmark, const std::string& kept_in) {
  const Bookmark saved = decode_bookmark(bookmark, kept_in);
  Outputs outputs{.every = saved.every, .watch = saved.watch};
  for (std::size_t kind = 0; kind < output_kinds.size(); ++kind)
    outputs.*output_kinds[kind].path = saved.entries[kind].path;
  return outputs;
}

}  // namespace carom
