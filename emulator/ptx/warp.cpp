// Which lanes run next. The path furthest behind goes first, so lanes that took different branches
// meet again where the branches join.
#include "emulator/ptx/warp.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {

void Warp::start() {
  const Launch& launch = block_->launch;
  const std::uint64_t threads = volume(launch.block) - first_thread_;
  live_lanes_ = threads >= kWarpSize ? ~LaneMask{0} : (LaneMask{1} << threads) - 1;
  depth_ = 0;
  push_frame(launch.program->code_of(launch.kernel), nullptr, live_lanes_);
}

bool Warp::run_to_barrier() {
  if (depth_ > 0) {
    for (Path& path : frame().paths) path.at_barrier = false;
  }
  while (depth_ > 0) {
    std::vector<Path>& paths = frame().paths;
    if (paths.empty()) {
      pop_frame();
      continue;
    }
    // The path to run ends up last, and the next one to meet stands before it.
    std::ranges::sort(paths, std::greater{},
                      [](const Path& path) { return std::tuple(path.at_barrier, path.next); });
    const Path path = paths.back();
    if (path.at_barrier) {
      if ((live_lanes_ & ~frame().lanes) != 0) {
        throw Unsupported("a barrier in a function that only part of a warp called");
      }
      return true;
    }
    paths.pop_back();
    const bool has_company = !paths.empty() && !paths.back().at_barrier;
    run_path(path, has_company ? paths.back().next : std::numeric_limits<std::uint32_t>::max());
  }
  return false;
}

void Warp::add_path(Path path) {
  if (path.lanes == 0) return;
  for (Path& other : frame().paths) {
    if (other.next == path.next && other.at_barrier == path.at_barrier) {
      other.lanes |= path.lanes;
      return;
    }
  }
  frame().paths.push_back(path);
}

LaneMask Warp::guarded(const Instruction& instruction, LaneMask lanes) const {
  if (!instruction.guard) return lanes;
  const Lanes& predicate = read(*instruction.guard);
  LaneMask is_set = 0;
  for_each_lane(lanes, [&](unsigned lane) { is_set |= (predicate[lane] & 1U) << lane; });
  return instruction.guard_negated ? lanes & ~is_set : is_set;
}

void Warp::run_path(Path path, std::uint32_t meeting_point) {
  const std::vector<Instruction>& instructions = frame().code->instructions;
  do {
    const std::uint32_t position = path.next++;
    const Instruction& instruction = instructions[position];
    const LaneMask lanes = guarded(instruction, path.lanes);
    if (lanes == 0) continue;
    if (instruction.flow != Flow::kNext) {
      add_path({.next = path.next, .lanes = path.lanes & ~lanes});
      divert(instruction, position, lanes);
      return;
    }
    instruction.handler(*this, instruction, lanes);
  } while (path.next < meeting_point);
  add_path(path);
}

void Warp::divert(const Instruction& instruction, std::uint32_t position, LaneMask lanes) {
  switch (instruction.flow) {
    case Flow::kBranch:
      if (block_->hardware.is_context_gone()) throw Abandoned{};
      add_path({.next = static_cast<std::uint32_t>(instruction.immediate), .lanes = lanes});
      break;
    case Flow::kBarrier:
      add_path({.next = position + 1, .lanes = lanes, .at_barrier = true});
      break;
    case Flow::kCall:
      call(instruction, position, lanes);
      break;
    case Flow::kReturn:
      if (depth_ == 1) live_lanes_ &= ~lanes;
      break;
    case Flow::kExit:
      live_lanes_ &= ~lanes;
      break;
    case Flow::kNext:
      break;
  }
}

Extent Warp::thread_index(unsigned lane) const {
  const Extent& size = block_->launch.block;
  const std::uint32_t thread = first_thread_ + lane;
  return {thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]};
}

}  // namespace gpufault::emulator::ptx
