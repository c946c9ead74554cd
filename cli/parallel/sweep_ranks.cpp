#include "cli/parallel/sweep_ranks.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>

#include "carom/checkpoint.hpp"

namespace carom::cli {
namespace {

/// Rows on their way between ranks. Each function serves for both writing and reading.
class RowCodec {
 public:
  RowCodec(Ranks::Bytes& bytes, bool is_reading) : bytes_(bytes), is_reading_(is_reading) {}

  [[nodiscard]] bool is_done() const { return used_ == bytes_.size(); }

  void row(std::size_t& number, SweepRow& row) {
    plain(number);
    list(row.results);
    item(row.error);
    list(row.warnings);
  }

 private:
  template <class Plain>
  void plain(Plain& value) {
    if (!is_reading_) bytes_.resize(used_ + sizeof value);
    void* const place = bytes_.data() + used_;
    std::memcpy(is_reading_ ? &value : place, is_reading_ ? place : &value, sizeof value);
    used_ += sizeof value;
  }

  template <class Items>
  void list(Items& items) {  // NOLINT(misc-no-recursion): values nest
    std::size_t count = items.size();
    plain(count);
    items.resize(count);
    for (auto& each : items) item(each);
  }

  void item(char& letter) { plain(letter); }
  void item(std::string& text) { list(text); }

  void item(Value& value) {  // NOLINT(misc-no-recursion)
    std::size_t kind = value.data.index();
    plain(kind);
    if (is_reading_) value = std::array<Value, 5>{Value(), false, 0.0, "", Value::List()}.at(kind);
    if (auto* truth = std::get_if<bool>(&value.data)) plain(*truth);
    if (auto* number = std::get_if<double>(&value.data)) plain(*number);
    if (auto* text = std::get_if<std::string>(&value.data)) list(*text);
    if (auto* items = std::get_if<Value::List>(&value.data)) list(*items);
  }

  Ranks::Bytes& bytes_;
  bool is_reading_;
  std::size_t used_ = 0;
};

Ranks::Bytes packed(SweepRows rows) {
  Ranks::Bytes bytes;
  RowCodec codec(bytes, false);
  for (auto& [key, row] : rows) {
    std::size_t number = key;
    codec.row(number, row);
  }
  return bytes;
}

SweepRows unpacked(Ranks::Bytes& bytes) {
  SweepRows rows;
  for (RowCodec codec(bytes, true); !codec.is_done();) {
    std::size_t number = 0;
    SweepRow row;
    codec.row(number, row);
    rows.emplace(number, std::move(row));
  }
  return rows;
}

/// MPI spins while it waits, on a core that a run needs. So all ranks sleep alike, and then meet at once.
SweepRows rows_of_round(SweepPool& pool, bool is_last) {
  if (is_last) pool.dismiss();
  if (!is_last) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return pool.take_finished();
}

template <class Number>
std::string hash_of(const std::vector<Number>& numbers) {
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
  return std::to_string(std::hash<std::string_view>()(bytes));
}

/// A checkpoint ends with its checksum. Empty for any other file.
std::string checksum_in(const std::string& path) {
  if (!is_checkpoint(path)) return {};
  std::string tail(12, '\0');
  const auto length = static_cast<std::streamsize>(tail.size());
  std::ifstream(path, std::ios::binary).seekg(-length, std::ios::end).read(tail.data(), length);
  return tail;
}

}  // namespace

std::string fingerprint_of(const Sweep& sweep, const std::string& source) {
  std::string text = to_toml(sweep.scene()) + sweep.csv_header() + to_string(sweep.until().value_or(-1));
  text += checksum_in(source) + checksum_in(path_in(sweep.scene(), sweep.scene().run.from));
  for (const Variation& variation : sweep.variations()) text += to_string(variation.values);
  for (const Import& import : sweep.scene().imports) {
    if (!import.packing) continue;
    const Packing& bodies = *import.packing;
    text += hash_of(bodies.position) + hash_of(bodies.velocity) + hash_of(bodies.spin) + hash_of(bodies.diameter) +
            hash_of(bodies.density) + hash_of(bodies.mass) + hash_of(bodies.type) + hash_of(bodies.angle) +
            hash_of(bodies.orientation) + hash_of(bodies.shape);
  }
  for (const Wall& wall : sweep.scene().walls) {
    if (wall.mesh_triangles) text += hash_of(*wall.mesh_triangles);
    if (wall.motion_waypoints) text += hash_of(*wall.motion_waypoints);
  }
  for (const NamedShape& shape : sweep.scene().shapes) {
    if (shape.loaded) text += hash_of(shape.loaded->spheres) + hash_of(shape.loaded->solid.inertia);
  }
  return text;
}

SweepRounds::SweepRounds(Ranks& ranks, SweepPool& pool, const std::string& fingerprint) : ranks_(ranks), pool_(pool) {
  Ranks::Bytes bytes(fingerprint.begin(), fingerprint.end());
  ranks.broadcast(bytes);
}

SweepRounds::~SweepRounds() {
  if (!is_over_) hold_round(true);
}

SweepRows SweepRounds::collect() { return hold_round(false); }
SweepRows SweepRounds::finish() { return hold_round(true); }

SweepRows SweepRounds::hold_round(bool is_last) {
  is_over_ = is_last;
  Ranks::Bytes is_last_round(is_last ? 1 : 0);
  ranks_.broadcast(is_last_round);
  SweepRows rows = rows_of_round(pool_, is_last);

  std::vector<Ranks::Message> messages;
  for (int rank = 1; rank < ranks_.count(); ++rank) messages.push_back({rank});
  ranks_.exchange({}, messages);
  for (Ranks::Message& message : messages) {
    rows.merge(unpacked(message.bytes));
  }
  return rows;
}

void broadcast(Ranks& ranks, SweepRows& rows) {
  Ranks::Bytes bytes = packed(std::move(rows));
  ranks.broadcast(bytes);
  rows = unpacked(bytes);
}

void attend_rounds(Ranks& ranks, SweepPool& pool, const std::string& fingerprint) {
  Ranks::Bytes leaders;
  ranks.broadcast(leaders);
  if (std::string_view(leaders.data(), leaders.size()) != fingerprint) {
    ranks.abort("this sweep is not that of rank 0. Give all ranks the same scene and files.");
  }
  for (Ranks::Bytes is_last_round; is_last_round.empty();) {
    ranks.broadcast(is_last_round);
    std::vector<Ranks::Message> to_leader(1);
    std::vector<Ranks::Message> nothing;
    to_leader[0].bytes = packed(rows_of_round(pool, !is_last_round.empty()));
    ranks.exchange(to_leader, nothing);
  }
}

}  // namespace carom::cli
