#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace carom {

/// Turns bytes into UTF-8 with iconv, a piece at a time.
class Decoder {
 public:
  explicit Decoder(const char* encoding);
  Decoder(const Decoder&) = delete;
  Decoder(Decoder&&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  Decoder& operator=(Decoder&&) = delete;
  ~Decoder() { iconv_close(converter_); }

  /// A character that is cut in two waits for the next piece. A byte that stands for none becomes a question mark.
  std::string decode(std::string_view bytes);
  /// Whether all the bytes so far made whole characters.
  [[nodiscard]] bool is_faultless() const { return is_faultless_ && waiting_.empty(); }

 private:
  iconv_t converter_;
  std::string waiting_;
  bool is_faultless_ = true;
};

/// Whether these start with a byte-order mark of UTF-16.
inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

}  // namespace carom
