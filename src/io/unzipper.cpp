#include "io/unzipper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>

#include "scene/fields.hpp"

namespace carom {
namespace {

constexpr std::size_t input_bytes = 1 << 14;
constexpr int gzip_window = 16 + MAX_WBITS;

/// Numbers pack to a third or so, and a lattice at rest to a fiftieth. Mere repetition packs far tighter.
constexpr std::uint64_t most_swelling = 100;
constexpr std::uint64_t free_swelling = 4U << 20U;

}  // namespace

Unzipper::Unzipper(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose), input_(input_bytes) {
  if (!file_) refuse(fmt::format("cannot open it: {}.", std::strerror(errno)));
  is_gzip_ = has_input() && input_[0] == 0x1F && input_[1] == 0x8B;
  if (is_gzip_ && inflateInit2(&stream_, gzip_window) != Z_OK) throw std::bad_alloc();
}

void Unzipper::refuse(const std::string& message) const { carom::refuse({path_}, message); }

std::size_t Unzipper::read(char* into, std::size_t most) {
  return is_gzip_ ? read_gzip(into, most) : read_plain(into, most);
}

std::size_t Unzipper::read_file(void* into, std::size_t most) {
  const std::size_t count = std::fread(into, 1, most, file_.get());
  if (std::ferror(file_.get()) != 0) refuse(fmt::format("cannot read it: {}.", std::strerror(errno)));
  packed_ += count;
  return count;
}

bool Unzipper::has_input() {
  if (stream_.avail_in == 0) {
    stream_.next_in = input_.data();
    stream_.avail_in = static_cast<unsigned>(read_file(input_.data(), input_.size()));
  }
  return stream_.avail_in > 0;
}

void Unzipper::skip_input(unsigned count) {
  stream_.next_in += count;
  stream_.avail_in -= count;
}

std::size_t Unzipper::read_plain(char* into, std::size_t most) {
  const unsigned waiting = std::min(stream_.avail_in, static_cast<unsigned>(most));
  std::memcpy(into, stream_.next_in, waiting);
  skip_input(waiting);
  return waiting + read_file(into + waiting, most - waiting);
}

/// Gzip files may be joined end to end, and padded with zeros. Anything else that follows one may be lost data.
bool Unzipper::start_member() {
  while (has_input() && *stream_.next_in == 0) skip_input(1);
  in_member_ = has_input();
  inflateReset(&stream_);
  return in_member_;
}

std::size_t Unzipper::read_gzip(char* into, std::size_t most) {
  stream_.next_out = reinterpret_cast<Bytef*>(into);
  stream_.avail_out = static_cast<unsigned>(most);
  while (stream_.avail_out > 0 && (in_member_ || start_member())) {
    const int status = has_input() ? inflate(&stream_, Z_NO_FLUSH) : Z_BUF_ERROR;
    if (status != Z_OK && status != Z_STREAM_END) {
      refuse("this gzip file is damaged or cut short. Copy or compress it again.");
    }
    in_member_ = status == Z_OK;
  }
  const std::size_t count = most - stream_.avail_out;
  unpacked_ += count;
  if (unpacked_ > free_swelling + most_swelling * packed_) {
    refuse(fmt::format("this gzip file swells to over {} times its size. If that is right, unpack it first.",
                       most_swelling));
  }
  return count;
}

}  // namespace carom
