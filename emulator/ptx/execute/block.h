// The warps of one block, their shared memory and their barriers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/ptx/execute/fingerprint.h"
#include "emulator/ptx/execute/kernel_run.h"
#include "emulator/ptx/execute/warp.h"

namespace gpufault::emulator::ptx {

class Block {
 public:
  static constexpr std::uint32_t kBarriers = 16;
  static constexpr std::uint32_t kMaxWarps = 32;

  explicit Block(KernelRun& kernel_run);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  void start(std::uint64_t rank_in_grid);
  // Returns true once every thread has exited, or false when a long loop yields to other blocks.
  bool advance();

  // Counts the lanes towards a barrier that waits for that many threads, or for all if it is 0.
  void arrive(std::uint32_t number, std::uint32_t threads, const ActiveLanes& active,
              LaneMask true_votes);

  [[nodiscard]] std::vector<ThreadGroup> thread_groups() const;
  void add_state_to(Fingerprint& state) const;

  // The predicates collected by a reducing barrier, such as __syncthreads_count.
  struct BarrierVotes {
    std::uint32_t voters = 0;
    std::uint32_t true_count = 0;
  };

  KernelRun& run;
  std::uint64_t rank = 0;
  Extent index{};
  std::vector<std::byte> shared;
  BarrierVotes votes;  // of the barrier that is being released

 private:
  struct Barrier {
    std::uint32_t threads = 0;
    std::vector<ActiveLanes> arrivals;
    std::uint32_t true_votes = 0;
  };

  [[nodiscard]] bool is_complete(const Barrier& barrier) const;
  void release(Barrier& barrier);
  std::span<Barrier> used_barriers() { return std::span(barriers_).first(used_barriers_); }

  std::vector<Warp> warps_;
  std::array<Barrier, kBarriers> barriers_;
  std::uint32_t used_barriers_ = 0;  // Most kernels use the first, or none.
};

}  // namespace gpufault::emulator::ptx
