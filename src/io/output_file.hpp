#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace carom {

/// A file that is written under another name and takes its own at `commit`, so that it is never seen half written and
/// an earlier one survives a failure. Pipes and devices are written directly.
class OutputFile {
 public:
  /// Throws InputError if the file cannot be written.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  /// These throw RunError.
  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;  ///< the path with links followed
  std::string draft_;   ///< empty when writing directly, and once committed
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace carom
