#pragma once

#include <zlib.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace carom {

/// Reads the bytes of a file or a pipe, and unpacks them if they are gzipped. All its faults are InputErrors.
class Unzipper {
 public:
  explicit Unzipper(std::string path);
  Unzipper(const Unzipper&) = delete;
  Unzipper(Unzipper&&) = delete;
  Unzipper& operator=(const Unzipper&) = delete;
  Unzipper& operator=(Unzipper&&) = delete;
  ~Unzipper() { inflateEnd(&stream_); }

  /// Gives fewer than `most` bytes only at the end.
  std::size_t read(char* into, std::size_t most);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void refuse(const std::string& message) const;
  std::size_t read_file(void* into, std::size_t most);
  /// Reads on if the input is used up. False at the end of the file.
  bool has_input();
  void skip_input(unsigned count);
  bool start_member();
  std::size_t read_plain(char* into, std::size_t most);
  std::size_t read_gzip(char* into, std::size_t most);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<Bytef> input_;
  z_stream stream_{};  ///< it keeps the place in `input_`, for a plain file too
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
  bool is_gzip_ = false;
  bool in_member_ = false;
};

}  // namespace carom
