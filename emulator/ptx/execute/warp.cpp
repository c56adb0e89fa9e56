// Chooses which lanes run next. The path furthest behind goes first, so divergent lanes reconverge
// where their branches join. A long loop yields, since it may be waiting for other threads.
#include "emulator/ptx/execute/warp.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "emulator/ptx/execute/block.h"
#include "emulator/ptx/lane_mask.h"

namespace gpufault::emulator::ptx {
namespace {

constexpr std::int32_t kIterationsBeforeYield = 1 << 16;
constexpr std::int32_t kPollsBeforeYield = 64;

bool is_behind(const Path& path, const Path& other) {
  if (path.frame->depth != other.frame->depth) return path.frame->depth > other.frame->depth;
  return path.next < other.next;
}

}  // namespace

Warp::Warp(Block& block, std::uint32_t rank)
    : block_(&block),
      run_(&block.run),
      rank_(rank),
      shared_{.size = block.shared.size(), .data = block.shared.data()},
      frames_{{.code = &run_->code.entry}} {
  for_each_lane(kAllLanes, [&](unsigned lane) {
    const Extent index = thread_index(lane);
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      thread_indices_[axis][lane] = index[axis];
    }
  });
  enter(frames_.front(), kAllLanes);
  take_next_path();
  const std::uint64_t threads = volume(run_->launch.block) - (std::uint64_t{rank_} * kWarpSize);
  if (threads < kWarpSize) launched_lanes_ = (LaneMask{1} << threads) - 1;
  for (const SpecialRegister& special : code().special_registers) {
    if (special.depends_on_block()) block_indices_.push_back(special);
    if (special.source == SpecialRegister::Source::kThreadInGrid && special.argument == 0 &&
        run_->launch.block[0] % kWarpSize == 0)
      consecutive_register_ = special.register_index;
  }
  for (const Instruction& instruction : code().invariants) {
    instruction.handler(*this, instruction, kAllLanes);
  }
}

void Warp::start() {
  live_lanes_ = launched_lanes_;
  loop_budget_ = kIterationsBeforeYield;
  running_ = {.frame = &frames_.front(), .lanes = live_lanes_};
  is_new_ = true;
  if (register_files_.size() > 1) {  // Lanes that exit within a call leave its frame behind.
    frames_.resize(1);
    spare_frames_.clear();
    bind_registers();
  }
  for (const SpecialRegister& special : block_indices_) {
    std::uint32_t* lanes = registers_[special.register_index].data();
    const std::uint32_t axis = special.argument;
    const bool is_block = special.source == SpecialRegister::Source::kBlock;
    const std::uint32_t first = block_->index[axis] * (is_block ? 1 : run_->launch.block[axis]);
    const std::uint32_t* offsets = (is_block ? kZeroLanes : thread_indices_[axis]).data();
#pragma omp simd
    for (unsigned lane = 0; lane < kWarpSize; ++lane) lanes[lane] = first + offsets[lane];
  }
}

void Warp::run() {
  if (!paths_.empty() && has_path(Path::State::kYielded)) release(Path::State::kYielded, kAllLanes);
  do {
    while (std::exchange(is_new_, false) || (!paths_.empty() && take_next_path())) {
      run_->is_each_instruction_observed ? run_path<true>() : run_path<false>();
    }
    // A collective can also complete because the lanes that it waited for have exited.
  } while (lanes_at_collective_ != 0 && complete_collectives());
}

bool Warp::has_path(Path::State state) const {
  return std::ranges::any_of(paths_, [&](const Path& path) { return path.state == state; });
}

bool Warp::take_next_path() {
  auto chosen = paths_.end();
  for (auto path = paths_.begin(); path != paths_.end(); ++path) {
    if (path->state != Path::State::kReady) continue;
    if (chosen == paths_.end() || is_behind(*path, *chosen)) chosen = path;
  }
  if (chosen == paths_.end()) return false;
  running_ = *chosen;
  paths_.erase(chosen);
  bind_registers();
  return true;
}

void Warp::run_masked(const Instruction& instruction, LaneMask lanes) {
  const OperandId result = instruction.operands[0];
  Lanes* const halves = registers_ + result.index;
  const Lanes low = halves[0];
  if (result.is_wide) discarded_ = halves[1];
  instruction.handler(*this, instruction, kAllLanes);
  copy_lanes(low.data(), halves[0].data(), ~lanes);
  if (result.is_wide) copy_lanes(discarded_.data(), halves[1].data(), ~lanes);
}

template <bool kIsObserved>
void Warp::run_path() {
  std::uint32_t reconvergence_point = std::numeric_limits<std::uint32_t>::max();
  for (const Path& other : paths_) {
    if (other.state == Path::State::kReady && other.frame == running_.frame) {
      reconvergence_point = std::min(reconvergence_point, other.next);
    }
  }
  const Instruction* instructions = code().instructions.data();
  do {
    const Instruction& instruction = instructions[running_.next++];
    const LaneMask lanes =
        instruction.guard ? where_true(*instruction.guard, running_.lanes) : running_.lanes;
    if constexpr (kIsObserved) {
      const Step step(*this, active(lanes), running_.lanes, running_.frame->depth);
      run_->tell([&](Observer& observer) { observer.before_instruction(step); });
    }
    if (lanes == 0) continue;
    if (instruction.flow == Flow::kNext) {
      kIsObserved ? run_observed(instruction, lanes)
                  : instruction.handler(*this, instruction, lanes);
    } else if (instruction.flow == Flow::kReturn && lanes == live_lanes_ &&
               running_.frame->depth == 0) {
      live_lanes_ = 0;
      return;
    } else if (!run_in_step(instruction, lanes)) {
      add_path(running_.next, running_.lanes & ~lanes);
      run_control_flow(instruction, lanes);
      return;
    }
  } while (running_.next < reconvergence_point);
  add_path(running_.next, running_.lanes);
}

// Runs the instruction if the scheduler has nothing to decide, because the lanes stay together and
// need neither wait nor yield.
inline bool Warp::run_in_step(const Instruction& instruction, LaneMask lanes) {
  if (instruction.flow == Flow::kCollective) return run_converged_collective(instruction, lanes);
  if (instruction.flow != Flow::kBranch || lanes != running_.lanes || loop_budget_ <= 1)
    return false;
  if (instruction.immediate < running_.next) --loop_budget_;
  running_.next = static_cast<std::uint32_t>(instruction.immediate);
  return true;
}

// The outermost line is the one in the user's kernel, rather than in a library's header.
void Warp::refuse(const Instruction& instruction, LaneMask lanes) const {
  const Unsupported& refusal = code().refusals[instruction.immediate];
  std::string what = refusal.what();
  const ThreadLocation location = location_of(run_->launch, active(lanes), std::countr_zero(lanes));
  if (!location.lines.empty()) {
    what += ", at " + location.lines.back().file + ":" + std::to_string(location.lines.back().line);
  }
  throw Unsupported(what, refusal.gap);
}

void Warp::run_control_flow(const Instruction& instruction, LaneMask lanes) {
  switch (instruction.flow) {
    case Flow::kBranch:
      branch(static_cast<std::uint32_t>(instruction.immediate), lanes);
      break;
    case Flow::kIndexedBranch:
      for_each_lane(lanes, [&](unsigned lane) {
        const std::vector<std::uint32_t>& targets = code().branch_tables[instruction.immediate];
        const auto index = static_cast<std::uint32_t>(read(instruction.operands[0])[lane]);
        if (index >= targets.size()) fault({.kind = FaultKind::kInvalidPc}, lane);
        branch(targets[index], LaneMask{1} << lane);
      });
      break;
    case Flow::kBarrier:
    case Flow::kArrive:
      arrive_at_barrier(instruction, lanes);
      break;
    case Flow::kCollective:
      arrive_at_collective(instruction, lanes);
      break;
    case Flow::kCall:
      call(instruction, lanes);
      break;
    case Flow::kReturn:
      leave(lanes);
      break;
    case Flow::kExit:
      live_lanes_ &= ~lanes;
      break;
    case Flow::kRefuse:
      refuse(instruction, lanes);
    case Flow::kNext:
      break;
  }
}

void Warp::branch(std::uint32_t target, LaneMask lanes) {
  const bool yields = target < running_.next && --loop_budget_ <= 0;
  if (yields) loop_budget_ = kIterationsBeforeYield;
  add_path(target, lanes, yields ? Path::State::kYielded : Path::State::kReady);
}

void Warp::note_poll() {
  run_->has_polled = true;
  loop_budget_ = std::max(0, loop_budget_ - (kIterationsBeforeYield / kPollsBeforeYield));
}

void Warp::add_path(const Path& path) {
  for (Path& other : paths_) {
    if (other.next == path.next && other.state == path.state && other.frame == path.frame) {
      other.lanes |= path.lanes;
      return;
    }
  }
  paths_.push_back(path);
}

void Warp::add_path(std::uint32_t next, LaneMask lanes, Path::State state) {
  if (lanes != 0) add_path({.frame = running_.frame, .next = next, .lanes = lanes, .state = state});
}

Extent Warp::thread_index(unsigned lane) const {
  return position_in(run_->launch.block, (rank_ * kWarpSize) + lane);
}

ActiveLanes Warp::active(const Path& path, LaneMask lanes) const {
  return {.block = block_->rank,
          .warp = rank_,
          .lanes = lanes,
          .instruction = &path.last_instruction(),
          .frame = path.frame};
}

void Warp::fault(Fault fault, unsigned lane) const {
  fault.location = location_of(run_->launch, active(LaneMask{1} << lane), lane);
  throw Fault(std::move(fault));
}

void Warp::add_state_to(Fingerprint& state) const {
  for (const Path& path : paths_) state.add((std::uint64_t{path.next} << 32U) | path.lanes);
  if (!has_path(Path::State::kYielded)) return;
  for (const std::vector<Lanes>& file : register_files_) state.add_all(std::span(file));
  state.add_all(std::span(stacks_));
}

}  // namespace gpufault::emulator::ptx
