#pragma once

#include <zlib.h>

#include <memory>
#include <string>

namespace carom {

/// Reads the bytes of a file or a pipe, and unpacks them if they are gzipped. All its faults are InputErrors.
class Unzipper {
 public:
  explicit Unzipper(std::string path);

  /// Gives fewer than `most` bytes only at the end.
  std::size_t read(char* into, std::size_t most);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

}  // namespace carom
