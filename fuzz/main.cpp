#include <fmt/core.h>
#include <sys/mman.h>
#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <map>

#include "targets.hpp"

namespace carom::fuzz {
namespace {

using Target = void (*)(std::string_view);

/// The targets share a program, since linking one under the sanitizers is slow.
Target chosen_target() {
  const std::map<std::string_view, Target> targets{{"import", import_bodies},
                                                   {"mesh", read_mesh},
                                                   {"scene", run_scene},
                                                   {"console", use_console},
                                                   {"checkpoint", resume_checkpoint}};
  const char* name = std::getenv("CAROM_FUZZ_TARGET");
  const auto found = targets.find(name == nullptr ? "" : name);
  require(found != targets.end(), "CAROM_FUZZ_TARGET names a target, as fuzz/run sees to");
  return found->second;
}

}  // namespace

std::string file_with(std::string_view bytes, bool gzipped) {
  static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  gzFile file = gzopen(path.c_str(), gzipped ? "wb1" : "wbT");
  require(file != nullptr, "a file can be made in memory");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return path;
}

void require(bool holds, const char* what) {
  if (holds) return;
  fmt::print(stderr, "It is not so that {}.\n", what);
  std::abort();
}

}  // namespace carom::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const carom::fuzz::Target target = carom::fuzz::chosen_target();
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const carom::Error& error) {
    carom::fuzz::require(*error.what() != '\0', "a refusal gives its reason");
  }
  return 0;
}
