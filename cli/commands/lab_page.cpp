#include "cli/commands/commands.hpp"

#ifdef CAROM_LAB_PAGE
// The assembler embeds megabytes at once, where the compiler would take a minute.
asm(".pushsection .rodata\n"
    "carom_lab_page:\n"
    ".incbin \"" CAROM_LAB_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection\n");
extern "C" [[gnu::visibility("hidden")]] const char carom_lab_page;
#endif

namespace carom::cli {

std::string_view lab_page() {
#ifdef CAROM_LAB_PAGE
  const char* volatile start = &carom_lab_page;  // volatile, or the compiler would take it for one character
  return start;
#else
  return {};
#endif
}

}  // namespace carom::cli
