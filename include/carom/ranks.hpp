#pragma once

#include <string>
#include <vector>

// One run in several processes, as docs/clusters.md describes it.

namespace carom {

/// How the processes of a run reach each other. The program has one for MPI; the library needs no MPI itself.
///
/// Rank 0 leads: it makes and uses a Simulation as usual, with these ranks in its Options. All others `follow`.
class Ranks {
 public:
  using Bytes = std::vector<char>;
  struct Message {
    int rank = 0;  ///< the other end, never this one
    Bytes bytes;
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks(Ranks&&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  Ranks& operator=(Ranks&&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// The threads that this rank can have without taking another's cores.
  [[nodiscard]] virtual int cores() const = 0;

  /// Sends some messages, and meanwhile fills each of `incoming` with the next one from its rank.
  virtual void exchange(const std::vector<Message>& outgoing, std::vector<Message>& incoming) = 0;
  /// Gives every rank the bytes of rank 0.
  virtual void broadcast(Bytes& bytes) = 0;
  /// Replaces each number with its sum, or its largest value, over all ranks.
  virtual void combine(std::vector<double>& sums, std::vector<double>& maxima) = 0;
  /// Reports a failure that the other ranks cannot know of, and ends them all.
  [[noreturn]] virtual void abort(const std::string& message) = 0;
};

/// Does this rank's part of whatever rank 0 simulates, until that calls `dismiss`. Returns what it was given there.
std::string follow(Ranks& ranks);

/// For rank 0, once its simulations are gone.
void dismiss(Ranks& ranks, const std::string& parting_word = {});

}  // namespace carom
