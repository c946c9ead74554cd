#include "carom/checkpoint.hpp"

#include <zlib.h>

#include <cstring>

#include "targets.hpp"

namespace carom::fuzz {

/// The input is a checkpoint, whose checksum is put right so that the damage gets past it.
void resume_checkpoint(std::string_view input) {
  constexpr std::size_t tail_bytes = 12;  // the checksum and the closing mark
  std::string bytes(input);
  if (bytes.size() >= tail_bytes) {
    const std::size_t covered = bytes.size() - tail_bytes;
    const auto checksum = static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), covered));
    std::memcpy(bytes.data() + covered, &checksum, sizeof checksum);
  }
  Simulation simulation = read_checkpoint(file_with(bytes), small_run).simulation;
  simulation.advance_toward(simulation.time() + 0.01);
  require(simulation.summary().bodies <= simulation.body_count(), "no body comes from nowhere");
}

}  // namespace carom::fuzz
