#include "emulator/ptx/execute/block.h"

#include <algorithm>
#include <bit>

#include "emulator/align.h"

namespace gpufault::emulator::ptx {
namespace {

ThreadGroup::WaitReason reason_for(Path::State state) {
  if (state == Path::State::kAtBarrier) return ThreadGroup::WaitReason::kAtBarrier;
  return state == Path::State::kAtCollective ? ThreadGroup::WaitReason::kForWarp
                                             : ThreadGroup::WaitReason::kInLoop;
}

// Collects threads into one group for each instruction.
class ThreadGrouper {
 public:
  explicit ThreadGrouper(const Launch& launch) : launch_(launch) {}

  void add(const ActiveLanes& active, ThreadGroup::WaitReason reason) {
    const auto known =
        static_cast<std::size_t>(std::ranges::find(stops_, active.instruction) - stops_.begin());
    if (known == stops_.size()) {
      stops_.push_back(active.instruction);
      groups.push_back({.wait_reason = reason,
                        .first = location_of(launch_, active, std::countr_zero(active.lanes))});
    }
    groups[known].threads += std::popcount(active.lanes);
  }

  std::vector<ThreadGroup> groups;

 private:
  const Launch& launch_;
  std::vector<const Instruction*> stops_;  // groups[i] waits at stops_[i].
};

}  // namespace

std::vector<ThreadGroup> groups_at_barrier(const Launch& launch,
                                           std::span<const ActiveLanes> arrivals) {
  ThreadGrouper grouper(launch);
  for (const ActiveLanes& active : arrivals)
    grouper.add(active, ThreadGroup::WaitReason::kAtBarrier);
  return grouper.groups;
}

Block::Block(KernelRun& kernel_run) : run(kernel_run) {
  const Launch& launch = run.launch;
  shared.resize(align_up(launch.kernel->shared.dynamic_offset + launch.dynamic_shared_bytes,
                         SharedLayout::kUnit));
  const std::uint64_t warps = align_up(volume(launch.block), kWarpSize) / kWarpSize;
  warps_.reserve(warps);
  for (std::uint32_t warp = 0; warp < warps; ++warp) warps_.emplace_back(*this, warp);
}

void Block::start(std::uint64_t rank_in_grid) {
  rank = rank_in_grid;
  index = position_in(run.launch.grid, rank);
  for (Barrier& barrier : used_barriers()) barrier.arrivals.clear();
  run.tell([&](Observer& observer) { observer.on_block_begin(rank); });
  for (Warp& warp : warps_) warp.start();
}

bool Block::advance() {
  const auto any_path_is = [&](Path::State state) {
    return std::ranges::any_of(warps_, [&](const Warp& warp) { return warp.has_path(state); });
  };
  while (true) {
    LaneMask alive = 0;
    for (Warp& warp : warps_) {
      warp.run();
      alive |= warp.live_lanes();
    }
    if (alive == 0) break;
    for (Barrier& barrier : used_barriers()) {
      if (!barrier.arrivals.empty() && is_complete(barrier)) release(barrier);
    }
    if (any_path_is(Path::State::kYielded)) return false;
    if (!any_path_is(Path::State::kReady)) throw Deadlock{thread_groups()};
  }
  run.tell([&](Observer& observer) { observer.on_block_end(rank); });
  return true;
}

void Block::arrive(std::uint32_t number, std::uint32_t threads, const ActiveLanes& active,
                   LaneMask true_votes) {
  Barrier& barrier = barriers_[number];
  used_barriers_ = std::max(used_barriers_, number + 1);
  if (barrier.arrivals.empty()) barrier.true_votes = 0;
  barrier.threads = threads;
  barrier.true_votes += std::popcount(true_votes);
  barrier.arrivals.push_back(active);
  // Lanes that do not wait may have returned from their function when the barrier is released.
  if (active.instruction->flow == Flow::kArrive) barrier.arrivals.back().frame = nullptr;
  // A barrier with a count is released at once, because the next warps may be meant for its next
  // use. One for the whole block can wait until every warp has had its turn.
  if (threads != 0 && is_complete(barrier)) release(barrier);
}

// As on hardware, threads that have exited count as arrived, and a barrier counts whole warps.
bool Block::is_complete(const Barrier& barrier) const {
  std::array<LaneMask, kMaxWarps> arrived{};
  for (const ActiveLanes& active : barrier.arrivals) arrived[active.warp] |= active.lanes;
  std::uint32_t threads = 0;
  bool is_any_missing = false;
  for (std::size_t warp = 0; warp < warps_.size(); ++warp) {
    if ((warps_[warp].live_lanes() & ~arrived[warp]) != 0) {
      is_any_missing = true;
    } else if (arrived[warp] != 0) {
      threads += kWarpSize;
    }
  }
  return !is_any_missing || (barrier.threads != 0 && threads >= barrier.threads);
}

void Block::release(Barrier& barrier) {
  BarrierRelease event{
      .block = rank, .arrivals = barrier.arrivals, .is_for_whole_block = barrier.threads == 0};
  votes = {.true_count = barrier.true_votes};
  for (const ActiveLanes& active : barrier.arrivals) {
    votes.voters += std::popcount(active.lanes);
    event.may_diverge = event.may_diverge || active.instruction->may_diverge;
  }
  run.tell([&](Observer& observer) { observer.on_barrier(event); });
  for (const ActiveLanes& active : barrier.arrivals) {
    if (active.instruction->flow == Flow::kBarrier) warps_[active.warp].pass_barrier(active.lanes);
  }
  barrier.arrivals.clear();
}

std::vector<ThreadGroup> Block::thread_groups() const {
  ThreadGrouper grouper(run.launch);
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths()) {
      grouper.add(warp.active(path, path.lanes), reason_for(path.state));
    }
  }
  return grouper.groups;
}

void Block::add_state_to(Fingerprint& state) const {
  for (const Warp& warp : warps_) warp.add_state_to(state);
}

}  // namespace gpufault::emulator::ptx
