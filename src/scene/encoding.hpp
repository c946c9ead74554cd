#pragma once

#include <string>
#include <string_view>

namespace carom {

/// UTF-16 with no byte-order mark, as UTF-8.
std::string from_utf16(std::string_view bytes, bool big_endian);

}  // namespace carom
