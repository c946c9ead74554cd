#include "io/files/unzipper.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "scene/keys/fields.hpp"

namespace carom {
namespace {

/// Numbers pack to a third or so, and a lattice at rest to a fiftieth. Mere repetition packs far tighter.
constexpr z_off_t most_swelling = 100;
constexpr z_off_t free_swelling = 4U << 20U;

}  // namespace

Unzipper::Unzipper(std::string path) : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_) refuse({path_}, fmt::format("cannot open it: {}.", std::strerror(errno)));
}

std::size_t Unzipper::read(char* into, std::size_t most) {
  const std::size_t count = gzfread(into, 1, most, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) refuse({path_}, fmt::format("cannot read it: {}.", std::strerror(errno)));
  if (status != Z_OK) refuse({path_}, "this gzip file is damaged or cut short. Copy or compress it again.");

  const z_off_t packed = gzoffset(file_.get());  // a pipe has none
  if (packed > 0 && gztell(file_.get()) > free_swelling + most_swelling * packed) {
    refuse({path_}, fmt::format("this gzip file swells to over {} times its size. If that is right, unpack it first.",
                                most_swelling));
  }
  return count;
}

}  // namespace carom
