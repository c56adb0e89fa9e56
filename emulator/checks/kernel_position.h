// Keeps a record of where a running kernel is, to show progress and for when the program is
// stopped from outside.
#pragma once

#include <chrono>

#include "emulator/checks/kernel_findings.h"
#include "emulator/clock.h"
#include "emulator/ptx/observer.h"

namespace gpufault::emulator {

class KernelPosition : public ptx::Observer {
 public:
  explicit KernelPosition(const KernelFindings& findings) : findings_(findings) {}

  void on_block_end(std::uint64_t /*block*/) override { ++blocks_done_; }

  [[nodiscard]] bool wants_position() override { return now() >= next_update_; }

  void on_position(const ptx::Extent& block, const std::vector<ptx::ThreadGroup>& groups) override {
    Finding position = findings_.position(block, groups);
    position.progress = {.blocks_done = blocks_done_,
                         .blocks = ptx::volume(findings_.launch().grid),
                         .seconds = std::chrono::duration<double>(now() - start_).count()};
    record_.update(position);
    next_update_ = now() + kInterval;
  }

 private:
  using Time = std::chrono::nanoseconds;
  // The time is read after every block, so the exact clock would slow a short kernel.
  static Time now() { return Time(clock_ns(CLOCK_MONOTONIC_COARSE)); }
  // Most kernels end before the first update, and so pay nothing for it.
  static constexpr std::chrono::milliseconds kFirstUpdate{2};
  static constexpr std::chrono::milliseconds kInterval{100};

  const KernelFindings& findings_;
  Time start_ = now();
  Time next_update_ = start_ + kFirstUpdate;
  std::uint64_t blocks_done_ = 0;
  LiveFinding record_;
};

}  // namespace gpufault::emulator
