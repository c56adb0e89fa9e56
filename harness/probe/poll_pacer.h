#pragma once

#include <cstdint>
#include <cstdlib>

#include "harness/probe/tracer.h"

namespace gpufault::probe {

// Bounds a poll in time and in count. Polls run back to back around the moment when the fault is
// due, and thin out with the distance from it, so that the count lasts for the whole time and a
// report is never found more than 1/64 of that distance late.
class PollPacer {
 public:
  static constexpr int kMostPolls = 4096;

  PollPacer(std::int64_t due_ns, std::int64_t deadline_ns)
      : due_ns_(due_ns), deadline_ns_(deadline_ns) {}

  // Spins until the next poll. False once a bound is reached; the first poll always happens.
  bool wait_for_turn() {
    if (polls_ == kMostPolls || (polls_ > 0 && next_ns_ > deadline_ns_)) return false;
    std::int64_t now = now_ns();
    while (now < next_ns_) now = now_ns();
    next_ns_ = now + (std::abs(now - due_ns_) / 64);
    ++polls_;
    return true;
  }

 private:
  std::int64_t due_ns_;
  std::int64_t deadline_ns_;
  std::int64_t next_ns_ = 0;
  int polls_ = 0;
};

}  // namespace gpufault::probe
