#pragma once

#include <cstdint>
#include <exception>
#include <new>

#include "base/communicator.hpp"
#include "carom/error.hpp"

// What rank 0 tells the others.

namespace carom {

struct RankCommand {
  enum Kind : std::uint8_t {
    start,
    restore,
    advance,
    halve_step,
    observe,
    page,
    loads,
    forces,
    open_events,
    save,
    drop,
    leave
  };

  Kind kind = leave;
  std::uint64_t solver = 0;  ///< tells the runs apart, if there are several
  double time = 0;
  Index first = 0;  ///< of a page
  Index end = 0;
  int threads = 0;
  bool record_events = false;
};

/// Does a job in which all ranks take part. They all come to throw the same Error, but any other failure is this rank's
/// alone, and would leave the rest waiting.
template <class Job>
auto in_step_with(Ranks& ranks, const Job& job) {
  try {
    return job();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    ranks.abort("out of memory. Use more machines, or fewer bodies.");
  } catch (const std::exception& error) {
    ranks.abort(error.what());
  }
  std::terminate();  // compilers do not believe that a virtual function never returns
}

}  // namespace carom
