// Stack frames: entering and leaving functions.
#include <algorithm>

#include "emulator/align.h"
#include "emulator/ptx/execute/block.h"
#include "emulator/ptx/execute/builtins.h"
#include "emulator/ptx/lane_mask.h"

namespace gpufault::emulator::ptx {
namespace {

constexpr std::uint64_t kFrameAlignment = 16;
constexpr std::uint64_t kReturnAddressBytes = 8;

bool is_active(const Code& code, const Frame* frame) {
  while (frame != nullptr && frame->code != &code) frame = frame->caller;
  return frame != nullptr;
}

}  // namespace

void Warp::call(const Instruction& instruction, LaneMask lanes) {
  // Lanes may hold different function pointers. Those with the first lane's target call it now, and
  // the others execute this instruction again.
  const Source targets = read(instruction.operands[0]);
  const unsigned first = std::countr_zero(lanes);
  const LaneMask callers =
      lanes_where(lanes, [&](unsigned lane) { return targets[lane] == targets[first]; });
  const std::uint32_t position = running_.next - 1;
  add_path(position, lanes & ~callers);

  const auto found = run_->code.functions.find(targets[first]);
  if (found == run_->code.functions.end()) fault({.kind = FaultKind::kInvalidPc}, first);
  const Code* callee = &found->second;
  const CallArguments& site = code().calls[instruction.immediate];
  const Frame& caller = *running_.frame;
  if (!callee->has_body) {
    call_builtin(callee->name, {.warp = *this, .site = site, .frame_base = caller.base}, callers);
    add_path(running_.next, callers);
    return;
  }
  Frame& frame = add_frame(
      {.code = callee,
       .caller = running_.frame,
       .call_position = position,
       .depth = caller.depth + 1,
       .base = align_up(caller.end(), kFrameAlignment),
       .min_stack_bytes = caller.min_stack_bytes +
                          align_up(callee->local_bytes + kReturnAddressBytes, kFrameAlignment)});
  // The compiler sizes the stack for every call chain that it can bound, so only recursion
  // overflows.
  if (frame.min_stack_bytes > run_->launch.stack_limit && is_active(*callee, &caller)) {
    fault({.kind = FaultKind::kStackOverflow}, first);
  }
  enter(frame, callers);
  if (run_->is_each_instruction_observed) {
    run_->tell(
        [&](Observer& observer) { observer.on_call(active(callers), frame.depth, frame.base); });
  }
  copy_parameters(site.arguments, caller.base, callee->parameters, frame.base, callers);
}

Frame& Warp::add_frame(const Frame& frame) {
  if (spare_frames_.empty()) return frames_.emplace_back(frame);
  Frame& reused = *spare_frames_.back() = frame;
  spare_frames_.pop_back();
  return reused;
}

void Warp::enter(Frame& frame, LaneMask lanes) {
  frame.lanes = lanes;
  if (frame.depth == register_files_.size()) register_files_.emplace_back();
  std::vector<Lanes>& file = register_files_[frame.depth];
  if (file.size() < frame.code->register_count) file.resize(frame.code->register_count);
  if (frame.end() > stack_bytes_) grow_stacks(std::max(frame.end(), run_->launch.stack_limit));
  for (const SpecialRegister& special : frame.code->special_registers) {
    fill_special_register(special, frame, lanes);
  }
  add_path({.frame = &frame, .lanes = lanes});
}

void Warp::grow_stacks(std::uint64_t bytes) {
  if (bytes > stack_stride_) {
    const std::uint64_t stride = align_up(std::max(bytes, 2 * stack_stride_), kFrameAlignment);
    std::vector<std::byte> grown(stride * kWarpSize);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      std::copy_n(stacks_.data() + (lane * stack_stride_), stack_bytes_,
                  grown.data() + (lane * stride));
    }
    stacks_ = std::move(grown);
    stack_stride_ = stride;
  }
  stack_bytes_ = bytes;
}

void Warp::leave(LaneMask lanes) {
  Frame& left = *running_.frame;
  if (left.caller == nullptr) {
    live_lanes_ &= ~lanes;
    return;
  }
  const Code& caller = *left.caller->code;
  const CallArguments& site = caller.calls[caller.instructions[left.call_position].immediate];
  copy_parameters(left.code->results, left.base, site.results, left.caller->base, lanes);
  add_path({.frame = left.caller, .next = left.call_position + 1, .lanes = lanes});
  left.lanes &= ~lanes;
  if (left.lanes == 0) spare_frames_.push_back(&left);
}

void Warp::copy_parameters(const std::vector<Parameter>& from, std::uint64_t from_base,
                           const std::vector<Parameter>& to, std::uint64_t to_base,
                           LaneMask lanes) {
  for (std::size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
    const StackCopy copy{.from = from_base + from[index].offset,
                         .to = to_base + to[index].offset,
                         .bytes = std::min(from[index].bytes, to[index].bytes)};
    for_each_lane(lanes, [&](unsigned lane) {
      std::byte* stack = stacks_.data() + (lane * stack_stride_);
      std::copy_n(stack + copy.from, copy.bytes, stack + copy.to);
    });
    if (!run_->is_each_instruction_observed) continue;
    run_->tell([&](Observer& observer) { observer.on_stack_copy(active(lanes), copy); });
  }
}

void Warp::fill_special_register(const SpecialRegister& special, const Frame& frame,
                                 LaneMask lanes) {
  Lanes& values = register_files_[frame.depth][special.register_index];
  const auto fill = [&](std::uint64_t value) {
    for_each_lane(lanes, [&](unsigned lane) { values[lane] = static_cast<std::uint32_t>(value); });
  };
  const Launch& launch = run_->launch;
  switch (special.source) {
    case SpecialRegister::Source::kThread:
      copy_lanes(thread_indices_[special.argument].data(), values.data(), lanes);
      break;
    case SpecialRegister::Source::kBlockSize:
      fill(launch.block[special.argument]);
      break;
    case SpecialRegister::Source::kBlock:
      fill(block_->index[special.argument]);
      break;
    case SpecialRegister::Source::kGridSize:
      fill(launch.grid[special.argument]);
      break;
    case SpecialRegister::Source::kThreadInGrid:  // Only a kernel has it, and start() fills it.
      break;
    case SpecialRegister::Source::kWarp:
      fill(rank_);
      break;
    case SpecialRegister::Source::kDynamicShared:
      fill(launch.dynamic_shared_bytes);
      break;
    case SpecialRegister::Source::kTotalShared:
      fill(shared_.size);
      break;
    case SpecialRegister::Source::kGridWorkspace:
      fill(run_->grid_workspace.begin >> special.argument);
      break;
    case SpecialRegister::Source::kFrame:
      fill(frame.base + special.argument);
      break;
  }
}

}  // namespace gpufault::emulator::ptx
