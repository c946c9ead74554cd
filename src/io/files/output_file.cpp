#include "io/files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "carom/files.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t write_chunk = 1 << 16;

[[noreturn]] void refuse_to_write(const std::string& path) {
  throw InputError(fmt::format("cannot write {}: {}. Choose another name or folder.", path, std::strerror(errno)));
}

[[noreturn]] void fail_to_write(const std::string& path) {
  const bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw RunError(fmt::format("could not write {}: {}.{}", path, std::strerror(errno),
                             is_full ? " Make room for it, or write it elsewhere." : ""));
}

/// Follows a link even to a file that is not there yet.
std::string end_of_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// False only if another process has the lock: some file systems have no locks at all.
bool lock(const Descriptor& file) { return flock(file.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

/// Likewise, some cannot sync.
bool reaches_disk(const Descriptor& file) { return fsync(file.number()) == 0 || errno == EINVAL || errno == EROFS; }

bool begins_as(const Descriptor& file, const Mark& mark) {
  Mark found;
  file.read_into(found, mark.length);
  return found == mark;
}

}  // namespace

void Mark::add(std::string_view bytes) {
  if (bytes.empty()) return;
  length += bytes.size();
  checksum = static_cast<std::uint32_t>(crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void Mark::add(const Mark& later) {
  length += later.length;
  checksum = static_cast<std::uint32_t>(crc32_combine(checksum, later.checksum, static_cast<z_off_t>(later.length)));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void Descriptor::read_into(Mark& mark, std::uint64_t most) const {
  std::string chunk(write_chunk, '\0');
  for (std::uint64_t done = 0; done < most;) {
    const ssize_t got =
        pread(number_, chunk.data(), std::min<std::uint64_t>(chunk.size(), most - done), static_cast<off_t>(done));
    if (got <= 0) return;
    mark.add({chunk.data(), static_cast<std::size_t>(got)});
    done += got;
  }
}

void sync_path(const std::string& path) {
  const Descriptor file(open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file && !reaches_disk(file)) fail_to_write(path);
}

bool is_standard_output(const std::string& path) {
  const auto leads_there = [](const char* name) {
    struct stat named{};
    struct stat output{};
    return stat(name, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
           named.st_ino == output.st_ino;
  };
  return path == "-" || path == "/dev/stdout" || (leads_there(path.c_str()) && !leads_there("/dev/null"));
}

bool has_content(const std::string& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && !fs::is_empty(path, error);
}

std::string note_on_partial_files(const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  std::vector<std::string> drafts(paths.size());
  std::transform(paths.begin(), paths.end(), drafts.begin(), OutputFile::draft_of);
  return fmt::format("Kept as before: {}. This run's output is in {}.", fmt::join(paths, ", "),
                     fmt::join(drafts, ", "));
}

void refuse_to_continue(const std::string& fault) {
  throw InputError(
      fmt::format("{} since the checkpoint, so it cannot be continued. Put it back, give its new name, name another "
                  "file to start one from here, or name /dev/null to do without.",
                  fault));
}

std::string OutputFile::draft_of(const std::string& path) { return end_of_links(path) + ".partial"; }

OutputFile::OutputFile(std::string path) : path_(path == "-" ? "/dev/stdout" : std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (is_standard_output(path_) || path_ == "/dev/stderr") {
    // Opening it anew would give it a position of its own, and what else is printed would land on top of it.
    file_ = Descriptor(dup(path_ == "/dev/stderr" ? STDERR_FILENO : STDOUT_FILENO));
  } else if (status.type() == fs::file_type::not_found || fs::is_regular_file(status)) {
    if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) refuse_to_write(path_);
    open_draft();
  } else {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  }
  if (!file_) refuse_to_write(path_);
}

void OutputFile::open_draft() {
  target_ = end_of_links(path_);
  draft_ = draft_of(path_);
  constexpr int manner = O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW;
  file_ = Descriptor(open(draft_.c_str(), manner | O_CREAT | O_EXCL, 0666));
  is_ours_ = static_cast<bool>(file_);
  if (!file_ && errno != EEXIST) refuse_to_write(path_);
  if (!file_) file_ = Descriptor(open(draft_.c_str(), manner));
  if (!file_) refuse_to_write(draft_);
  if (!lock(file_)) throw InputError(fmt::format("another run is writing {}. Choose another name.", path_));
}

OutputFile::~OutputFile() {
  if (!draft_.empty() && is_ours_ && !is_kept_) unlink(draft_.c_str());
}

void OutputFile::fail() const { fail_to_write(path_); }

Mark OutputFile::written() const {
  Mark mark = flushed_;
  mark.add(waiting_);
  return mark;
}

bool OutputFile::starts_with(const Mark& mark) const {
  if (draft_.empty() || mark.length == 0) return false;
  return begins_as(file_, mark) || begins_as(Descriptor(open(target_.c_str(), O_RDONLY | O_CLOEXEC)), mark);
}

bool OutputFile::was_completed(const Mark& mark) const {
  if (mark.length == 0) return is_ours_ && would_replace();
  return !draft_.empty() && begins_as(Descriptor(open(target_.c_str(), O_RDONLY | O_CLOEXEC)), mark);
}

void OutputFile::return_to(const Mark& mark) {
  flushed_ = mark;
  if (draft_.empty() || begins_as(file_, mark)) return;
  completed_ = Descriptor(open(target_.c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  if (completed_ && begins_as(completed_, mark) && lock(completed_)) return;
  refuse_to_continue(!is_ours_ ? draft_ + " has been altered"
                               : path_ + (completed_ ? " has been altered" : " has gone missing"));
}

void OutputFile::take_over() {
  if (std::exchange(is_begun_, true) || draft_.empty()) return;
  is_ours_ = true;
  is_kept_ = is_kept_ || flushed_.length > 0;
  if (struct stat earlier{}; stat(target_.c_str(), &earlier) == 0) fchmod(file_.number(), earlier.st_mode & 0777U);
  if (const Descriptor completed = std::exchange(completed_, Descriptor())) {
    // What follows the mark may be another run's, and must outlast this one if that fails.
    std::error_code error;
    fs::copy_file(target_, draft_, fs::copy_options::overwrite_existing, error);
    if (errno = error.value(); error) fail();
  }
  if (ftruncate(file_.number(), static_cast<off_t>(flushed_.length)) != 0) fail();
}

void OutputFile::write(std::string_view text) {
  waiting_ += text;
  if (waiting_.size() >= write_chunk) flush();
}

void OutputFile::flush() {
  take_over();
  while (!waiting_.empty()) {
    const ssize_t done = ::write(file_.number(), waiting_.data(), waiting_.size());
    if (done < 0 && errno == EINTR) continue;
    if (done < 0) fail();
    flushed_.add({waiting_.data(), static_cast<std::size_t>(done)});
    waiting_.erase(0, done);
  }
}

void OutputFile::sync() {
  flush();
  if (draft_.empty()) return;
  if (!reaches_disk(file_)) fail();
  is_synced_ = true;
}

Mark OutputFile::keep() {
  const bool is_new = !is_synced_;
  sync();
  if (is_new && !draft_.empty()) sync_path(fs::path(draft_).parent_path());
  is_kept_ = flushed_.length > 0;
  return flushed_;
}

void OutputFile::set_aside() {
  flush();
  // Closing a copy hears of late failures, as on a network disk, and keeps the lock until the file has its name.
  if (close(dup(file_.number())) != 0) fail();
  is_kept_ = true;
}

void OutputFile::commit() {
  if (is_synced_) sync();
  set_aside();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) {
    throw RunError(
        fmt::format("could not replace {}: {}. The whole of it is in {}.", path_, std::strerror(errno), draft_));
  }
  draft_.clear();
  file_ = Descriptor();
  if (is_synced_) sync_path(fs::path(target_).parent_path());
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  for (std::size_t done = 0; done < content.size(); done += write_chunk) file.write(content.substr(done, write_chunk));
  file.sync();
  file.commit();
}

}  // namespace carom
