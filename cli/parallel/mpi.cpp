#include "cli/parallel/cores.hpp"
#include "cli/parallel/mpi_environment.hpp"

#ifdef CAROM_MPI
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

/// MPI counts in ints, so a message goes in pieces. The first that is shorter than this is its last.
constexpr std::size_t longest_piece = std::size_t{1} << 30U;

int piece_at(std::size_t offset, std::size_t size) { return static_cast<int>(std::min(longest_piece, size - offset)); }

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);

    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    int place = 0;
    MPI_Comm_rank(machine, &place);
    MPI_Comm_size(machine, &neighbours_);
    MPI_Comm_free(&machine);
    machines_ = place == 0 ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &machines_, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    cores_ = std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / neighbours_, 1, usable_cores());
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks(MpiRanks&&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  MpiRanks& operator=(MpiRanks&&) = delete;
  ~MpiRanks() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] int cores() const override { return cores_; }
  [[nodiscard]] int machines() const { return machines_; }
  [[nodiscard]] int neighbours() const { return neighbours_; }

  void exchange(const std::vector<Message>& outgoing, std::vector<Message>& incoming) override {
    requests_.clear();
    for (const auto& [to, bytes] : outgoing) {
      for (std::size_t sent = 0; sent <= bytes.size(); sent += longest_piece) {
        MPI_Isend(bytes.data() + sent, piece_at(sent, bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD,
                  &requests_.emplace_back());
      }
    }
    for (Message& message : incoming) receive(message);
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  void broadcast(Bytes& bytes) override {
    std::uint64_t size = bytes.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    bytes.resize(size);
    for (std::size_t sent = 0; sent < size; sent += longest_piece) {
      MPI_Bcast(bytes.data() + sent, piece_at(sent, size), MPI_BYTE, 0, MPI_COMM_WORLD);
    }
  }

  void combine(std::vector<double>& sums, std::vector<double>& maxima) override {
    const auto reduce = [](std::vector<double>& numbers, MPI_Op operation) {
      if (numbers.empty()) return;
      MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_DOUBLE, operation,
                    MPI_COMM_WORLD);
    };
    reduce(sums, MPI_SUM);
    if (maxima.empty()) return;
    maxima.push_back(is_interrupted() ? 1 : 0);  // a signal to any rank thus reaches rank 0, with no message of its own
    reduce(maxima, MPI_MAX);
    if (maxima.back() > 0) interrupt();
    maxima.pop_back();
  }

  /// The launcher ends the others, and passes the status on.
  [[noreturn]] void abort(const std::string& message) override {
    fmt::print(stderr, "carom: on rank {}: {}\n", rank_, message);
    MPI_Abort(MPI_COMM_WORLD, status::failed);
    std::_Exit(status::failed);
  }

 private:
  static void receive(Message& message) {
    for (std::size_t received = 0, piece = longest_piece; piece == longest_piece; received += piece) {
      MPI_Status status;
      MPI_Probe(message.rank, 0, MPI_COMM_WORLD, &status);
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      piece = size;
      message.bytes.resize(received + piece);
      MPI_Recv(message.bytes.data() + received, size, MPI_BYTE, message.rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }

  int rank_ = 0;
  int count_ = 1;
  int machines_ = 1;
  int neighbours_ = 1;
  int cores_ = 1;
  std::vector<MPI_Request> requests_;
};

}  // namespace

bool has_mpi() { return true; }

MpiEnvironment::Membership join_with_mpi() {
  auto ranks = std::make_unique<MpiRanks>();
  const int machines = ranks->machines();
  const int neighbours = ranks->neighbours();
  return {std::move(ranks), machines, neighbours};
}

}  // namespace carom::cli

#else

namespace carom::cli {

bool has_mpi() { return false; }
MpiEnvironment::Membership join_with_mpi() { return {}; }

}  // namespace carom::cli

#endif
