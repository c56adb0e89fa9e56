// Instructions at which lanes wait for other threads. Their handlers run when the wait is over.
#include <utility>

#include "emulator/ptx/block.h"
#include "emulator/ptx/lane_mask.h"

namespace gpufault::emulator::ptx {

void Warp::arrive_at_barrier(const Instruction& instruction, LaneMask lanes) {
  if (instruction.handler != nullptr) {
    block_->tally.voters += std::popcount(lanes);
    block_->tally.in_favour += std::popcount(where_true(instruction.slots[kOffered], lanes));
  }
  add_path(running_.next, lanes, Path::State::kAtBarrier);
}

void Warp::pass_barrier() { release(Path::State::kAtBarrier, kAllLanes); }

void Warp::arrive_at_collective(const Instruction& instruction, LaneMask lanes) {
  const Slot offered = instruction.slots[kOffered];
  for_each_lane(lanes, [&](unsigned lane) {
    const auto named = static_cast<LaneMask>(read(instruction.slots[kMemberMask])[lane]);
    if (!has_lane(named, lane)) fault(FaultKind::kIllegalInstruction, lane);
    offers_[lane] = {.operation = instruction.handler,
                     .named = named,
                     .value = offered.is_negated ? ~read(offered)[lane] : read(offered)[lane]};
  });
  offering_lanes_ |= lanes;
  add_path(running_.next, lanes, Path::State::kAtCollective);
  complete_collectives();
}

// Lanes go on once every live lane in their mask waits at the same kind of instruction with the
// same mask, on whichever path.
bool Warp::complete_collectives() {
  LaneMask complete = 0;
  for (LaneMask unchecked = offering_lanes_; unchecked != 0;) {
    const unsigned first = std::countr_zero(unchecked);
    const LaneMask alike = lanes_where(unchecked, [&](unsigned lane) {
      return offers_[lane].named == offers_[first].named &&
             offers_[lane].operation == offers_[first].operation;
    });
    if (alike == partners_of(first)) complete |= alike;
    unchecked &= ~alike;
  }
  if (complete == 0) return false;
  offering_lanes_ &= ~complete;
  release(Path::State::kAtCollective, complete);
  return true;
}

void Warp::release(Path::State state, LaneMask lanes) {
  for (std::size_t index = 0; index < paths_.size();) {
    Path& path = paths_[index];
    if (path.state != state || (path.lanes & lanes) == 0) {
      ++index;
      continue;
    }
    running_ = path;
    running_.lanes &= lanes;
    path.lanes &= ~lanes;
    if (path.lanes == 0) paths_.erase(paths_.begin() + static_cast<std::ptrdiff_t>(index));
    const Instruction& instruction = running_.last_instruction();
    if (state != Path::State::kYielded && instruction.handler != nullptr) {
      bind_registers();
      instruction.handler(*this, instruction, running_.lanes);
    }
    add_path(running_.next, running_.lanes);
  }
}

}  // namespace gpufault::emulator::ptx
