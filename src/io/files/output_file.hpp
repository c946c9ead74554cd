#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace carom {

/// How far some bytes go, and their CRC-32.
struct Mark {
  std::uint64_t length = 0;
  std::uint32_t checksum = 0;

  void add(std::string_view bytes);
  void add(const Mark& later);
  friend bool operator==(const Mark&, const Mark&) = default;
};

/// An open file of the operating system, or none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// Adds the file's first `most` bytes to a mark, or as many as can be read.
  void read_into(Mark& mark, std::uint64_t most = UINT64_MAX) const;

 private:
  int number_;
};

/// Waits until a file, or the names in a folder, are on the disk. Throws RunError.
void sync_path(const std::string& path);

/// Whether a name is `-`, or leads to where standard output goes.
bool is_standard_output(const std::string& path);

/// Whether there is a plain file of that name, with something in it to lose.
bool has_content(const std::string& path);

/// A sentence on the files that stay partial so that earlier ones survive. Empty if there are none.
std::string note_on_partial_files(const std::vector<std::string>& paths);

/// Throws the InputError for an output to which `fault` has happened since a checkpoint.
[[noreturn]] void refuse_to_continue(const std::string& fault);

/// A file that is written as NAME.partial and takes its own name at `commit`, so that it is never seen half written and
/// an earlier one survives a failure. Pipes and devices are written directly.
class OutputFile {
 public:
  /// Throws InputError if the file cannot be written, or another run is writing it. What such a run left behind is
  /// not touched before the first write.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  /// Where the file of that name is until it is complete.
  static std::string draft_of(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Mark written() const;
  /// Whether `commit` would cost an earlier file.
  [[nodiscard]] bool would_replace() const { return !draft_.empty() && has_content(target_); }

  /// Whether the file, complete or partial, starts with the bytes of a mark that is not empty.
  [[nodiscard]] bool starts_with(const Mark& mark) const;
  /// Whether a run that got as far as the mark has given the file its name. An empty mark says little, so then no
  /// partial file may be left either.
  [[nodiscard]] bool was_completed(const Mark& mark) const;
  /// Goes on from a mark of `keep`, whether or not the file was completed since. Throws InputError if it is lost or
  /// altered. What follows the mark is cut off at the first write.
  void return_to(const Mark& mark);

  // These throw RunError.

  /// Readers of the partial file see each text whole or not at all.
  void write(std::string_view text);
  void flush();
  /// Flushes, and waits for the disk. So will `commit`.
  void sync();
  /// Syncs, and from now on leaves the partial file in place if it is never completed.
  Mark keep();
  /// Flushes, and leaves the partial file to the caller, who will name it or remove it.
  void set_aside();
  /// If the name cannot be taken, as that of a bind mount cannot, the partial file stays.
  void commit();

 private:
  [[noreturn]] void fail() const;
  void open_draft();
  void take_over();

  std::string path_;
  std::string target_;  ///< the path with links followed
  std::string draft_;   ///< empty when writing directly, and once committed
  Descriptor file_;
  Descriptor completed_;  ///< the file to go on with, if it has its own name already
  std::string waiting_;
  Mark flushed_;
  bool is_ours_ = false;  ///< the draft holds nothing of an earlier run's but what we go on from
  bool is_begun_ = false;
  bool is_synced_ = false;
  bool is_kept_ = false;
};

}  // namespace carom
