#include "io/output/bookmark.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <span>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t bookmark_version = 3;
constexpr std::size_t entries_in_version_1 = 6;

fs::path folder_holding(const std::string& file) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(file.empty() ? "./" : file, error).parent_path(), error);
}

void write_path(Archive& archive, const std::string& path, const std::string& kept_in) {
  const bool is_stream = path.empty() || path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  const fs::path whole = is_stream ? fs::path(path) : folder_holding(path) / fs::path(path).filename();
  std::string from_root = whole;
  std::string relative = is_stream || kept_in.empty() ? "" : whole.lexically_relative(folder_holding(kept_in)).string();
  archive(from_root, relative);
}

/// A file that has moved along with the bookmark comes before one that has stayed behind.
std::string read_path(Archive& archive, const std::string& kept_in) {
  std::string from_root;
  std::string relative;
  archive(from_root, relative);
  fs::path path = from_root;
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

void transfer(Archive& archive, Bookmark& bookmark, const std::string& kept_in) {
  std::uint64_t version = bookmark_version;
  archive(version);
  if (version > bookmark_version) {
    throw InputError(
        fmt::format("the checkpoint records its outputs in format {}, and this Carom reads up to format {}. "
                    "Upgrade Carom.",
                    version, bookmark_version));
  }
  double every = bookmark.every.value_or(0);
  archive(bookmark.time, bookmark.origin, every);
  if (every != 0) bookmark.every = every;
  archive.texts(bookmark.watch);
  if (version >= 3) archive(bookmark.against);

  const std::size_t count = version == 1 ? entries_in_version_1 : archive.count(bookmark.entries.size(), 40);
  archive.require(version > 0 && count <= bookmark.entries.size());
  for (Bookmark::Entry& entry : std::span(bookmark.entries).first(count)) {
    if (archive.is_reading()) {
      entry.path = read_path(archive, kept_in);
    } else {
      write_path(archive, entry.path, kept_in);
    }
    transfer(archive, entry.mark);
    archive(entry.state);
  }
}

}  // namespace

void transfer(Archive& archive, Mark& mark) {
  std::uint64_t checksum = mark.checksum;
  archive(mark.length, checksum);
  mark.checksum = static_cast<std::uint32_t>(checksum);
}

std::string encode_bookmark(Bookmark bookmark, const std::string& kept_in) {
  return Archive::pack([&](Archive& archive) { transfer(archive, bookmark, kept_in); });
}

Bookmark decode_bookmark(std::string_view bytes, const std::string& kept_in) {
  Bookmark bookmark;
  if (!bytes.empty()) Archive::unpack(bytes, "PLAN", [&](Archive& archive) { transfer(archive, bookmark, kept_in); });
  return bookmark;
}

Outputs outputs_of(std::string_view bookmark, const std::string& kept_in) {
  const Bookmark saved = decode_bookmark(bookmark, kept_in);
  Outputs outputs{.every = saved.every, .watch = saved.watch, .against = saved.against};
  for (std::size_t kind = 0; kind < output_kinds.size(); ++kind)
    outputs.*output_kinds[kind].path = saved.entries[kind].path;
  return outputs;
}

}  // namespace carom
