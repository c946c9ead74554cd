#include "carom/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/archive.hpp"
#include "carom/files.hpp"
#include "io/files/output_file.hpp"

namespace carom {
namespace {

// The first byte is no text's, and the line ending shows a copy that was made as if it were text.
constexpr std::string_view opening =
    "\x89"
    "CAROM\r\n";
constexpr std::string_view closing = "MORAC\r\n\x89";
constexpr std::uint32_t checkpoint_format = 2;
constexpr std::size_t head_bytes = opening.size() + 4;
constexpr std::size_t tail_bytes = 4 + closing.size();

std::string bytes_of(std::uint32_t number) { return {reinterpret_cast<const char*>(&number), sizeof number}; }

void transfer_itinerary(Archive& archive, Itinerary& run) {
  archive.section({"PLAN", 1}, [&] { archive(run.end, run.every, run.threads, run.bookmark); });
  archive.require(run.end >= 0 && run.every.value_or(1) > 0 && run.threads >= 0);
}

/// A checkpoint that is being read. Its errors leave it to the caller to name the file.
class CheckpointFile {
 public:
  explicit CheckpointFile(const std::string& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (!file_ || fstat(file_.number(), &status) != 0) refuse_to_read();
    if (!S_ISREG(status.st_mode)) throw InputError("this is not a file. Name the one that --checkpoint wrote.");
    size_ = status.st_size;
    check_head();
    check_tail();
  }

  /// The sections, which lie between the head and the tail.
  ByteSource sections() {
    return {size_ - head_bytes - tail_bytes,
            [this, at = std::uint64_t{head_bytes}](char* into, std::size_t count) mutable {
              read_at(at, into, count);
              at += count;
            }};
  }

 private:
  [[noreturn]] static void refuse_to_read() {
    throw InputError(fmt::format("cannot read this checkpoint: {}.", std::strerror(errno)));
  }
  [[noreturn]] static void refuse_as_short() {
    throw InputError("this checkpoint is truncated: its end is missing or altered. Copy it again, whole.");
  }

  void read_at(std::uint64_t at, char* into, std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      const ssize_t got = pread(file_.number(), into + done, count - done, static_cast<off_t>(at + done));
      if (got < 0) refuse_to_read();
      if (got == 0) refuse_as_short();
      done += got;
    }
  }

  [[nodiscard]] std::string bytes_at(std::uint64_t at, std::size_t count) const {
    std::string bytes(count, '\0');
    read_at(at, bytes.data(), count);
    return bytes;
  }

  void check_head() const {
    if (size_ == 0) throw InputError("this file is empty, so it is not a checkpoint, or is a truncated one.");
    if (!opening.starts_with(bytes_at(0, std::min<std::uint64_t>(size_, opening.size())))) {
      throw InputError("this is not a checkpoint. Name the file that --checkpoint wrote; a scene goes to `carom run`.");
    }
    std::uint32_t format = 0;
    read_at(opening.size(), reinterpret_cast<char*>(&format), sizeof format);
    if (format <= checkpoint_format) return;
    throw InputError(
        fmt::format("this checkpoint has format {}, which is newer than this version of Carom, which reads format {}. "
                    "Upgrade Carom.",
                    format, checkpoint_format));
  }

  void check_tail() const {
    if (size_ < head_bytes + tail_bytes || bytes_at(size_ - closing.size(), closing.size()) != closing)
      refuse_as_short();
    Mark mark;
    file_.read_into(mark, size_ - tail_bytes);
    if (bytes_at(size_ - tail_bytes, 4) == bytes_of(mark.checksum)) return;
    throw InputError("this checkpoint has been altered or damaged: its checksum is wrong. Use another copy of it.");
  }

  Descriptor file_;
  std::uint64_t size_ = 0;
};

void check_is_replaceable(const std::string& path) {
  if (!has_content(path) || is_checkpoint(path)) return;
  throw InputError(
      fmt::format("{} is not a checkpoint, and would be lost. Choose another name, or add --overwrite.", path));
}

/// Whether the path has that value now, however it is spelled.
bool is_set_already(const Simulation& simulation, const std::string& path, const Value& value) {
  try {
    Scene scene = simulation.scene();
    scene.set(path, value);
    return to_string(scene.get(path)) == to_string(simulation.get(path));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool vary(Simulation& simulation, const std::string& path, const Value& value, const std::string& source) {
  if (is_set_already(simulation, path, value)) return false;
  try {
    simulation.set(path, value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
  return true;
}

bool is_checkpoint(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::string start(opening.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), opening.size());
  return start == opening;
}

void check_writable(const std::string& path, bool overwrite) {
  if (path.empty() || is_standard_output(path) || path.starts_with("/dev/std")) {
    throw InputError("a checkpoint is replaced as the run goes on, so it needs a file. Name one, such as run.ckpt.");
  }
  if (!overwrite) check_is_replaceable(path);
  const OutputFile trial(path);
}

void write_checkpoint(const std::string& path, const Simulation& simulation, const Itinerary& itinerary,
                      bool overwrite) {
  if (!overwrite) check_is_replaceable(path);
  std::optional<OutputFile> opened;
  try {
    opened.emplace(path);
  } catch (const InputError& error) {
    throw RunError(error.what());
  }
  OutputFile& file = *opened;
  const ByteSink sink = [&](std::string_view piece) { file.write(piece); };
  sink(opening);
  sink(bytes_of(checkpoint_format));
  Archive archive(sink);
  Itinerary run = itinerary;
  transfer_itinerary(archive, run);
  simulation.save(sink);
  sink(bytes_of(file.written().checksum));
  sink(closing);
  file.sync();
  file.commit();
}

Checkpoint read_checkpoint(const std::string& path, Options options) {
  try {
    CheckpointFile file(path);
    ByteSource source = file.sections();
    Archive archive(source);
    Itinerary run;
    transfer_itinerary(archive, run);
    if (options.threads == 0) options.threads = run.threads;
    options.record_events = options.record_events || !outputs_of(run.bookmark, path).events.empty();
    Checkpoint checkpoint{Simulation::restore(source, options), std::move(run)};
    archive.require(source.left == 0);
    return checkpoint;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace carom
