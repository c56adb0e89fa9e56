// Stack frames: entering and leaving functions.
#include <algorithm>
#include <cstring>
#include <span>

#include "emulator/align.h"
#include "emulator/ptx/builtins.h"
#include "emulator/ptx/lanes.h"
#include "emulator/ptx/warp.h"

namespace gpufault::emulator::ptx {
namespace {

constexpr std::uint64_t kFrameAlignment = 16;
constexpr std::uint64_t kReturnAddressBytes = 8;

}  // namespace

void Warp::call(const Instruction& instruction, std::uint32_t position, LaneMask lanes) {
  // Lanes may hold different function pointers. Those that differ come back to this instruction.
  const Lanes& targets = read(instruction.slots[0]);
  const std::uint64_t target = targets[std::countr_zero(lanes)];
  LaneMask callers = 0;
  for_each_lane(lanes,
                [&](unsigned lane) { callers |= LaneMask{targets[lane] == target} << lane; });
  add_path({.next = position, .lanes = lanes & ~callers});
  add_path({.next = position + 1, .lanes = callers});

  const Code* callee = block_->launch.program->function_at(target);
  if (callee == nullptr) throw Fault{.kind = FaultKind::kInvalidPc};
  const CallArguments& site = code().calls[instruction.immediate];
  const std::uint64_t caller_base = frame().base;
  if (!callee->has_body) {
    call_builtin(callee->name, {.warp = *this, .site = site, .frame_base = caller_base}, callers);
    return;
  }
  // The compiler sizes the stack for every call chain that it can bound, so only recursion
  // overflows.
  const bool is_recursive = std::ranges::any_of(
      std::span(frames_).first(depth_), [&](const Frame& active) { return active.code == callee; });
  if (is_recursive && frame().end() + callee->frame_bytes > block_->launch.stack_limit) {
    throw Fault{.kind = FaultKind::kStackOverflow};
  }
  push_frame(*callee, &site, callers);
  copy_parameters(site.arguments, caller_base, callee->parameters, frame().base, callers);
}

void Warp::push_frame(const Code& code, const CallArguments* call, LaneMask lanes) {
  const std::uint64_t base =
      depth_ == 0 ? 0 : align_up(frame().end() + kReturnAddressBytes, kFrameAlignment);
  if (depth_ == frames_.size()) frames_.emplace_back();
  Frame& entered = frames_[depth_++];
  entered.code = &code;
  entered.call = call;
  entered.lanes = lanes;
  entered.base = base;
  entered.registers.resize(code.register_count);
  entered.paths.assign(1, {.lanes = lanes});
  bind_registers();

  const std::uint64_t stack_bytes = std::max(entered.end(), block_->launch.stack_limit);
  if (entered.end() > stacks_.front().size()) {
    for (std::vector<std::byte>& stack : stacks_) stack.resize(stack_bytes);
  }
  for (const Preset& preset : code.presets) {
    Lanes& values = registers_[preset.register_index];
    for_each_lane(lanes, [&](unsigned lane) { values[lane] = preset_value(preset, lane); });
  }
}

void Warp::pop_frame() {
  const Frame& left = frames_[--depth_];
  if (depth_ == 0) return;
  copy_parameters(left.code->results, left.base, left.call->results, frame().base, left.lanes);
  for (Path& path : frame().paths) path.lanes &= live_lanes_;
  std::erase_if(frame().paths, [](const Path& path) { return path.lanes == 0; });
  bind_registers();
}

void Warp::bind_registers() {
  registers_ = frame().registers.data();
  constants_ = frame().code->constants.data();
}

void Warp::copy_parameters(const std::vector<Parameter>& from, std::uint64_t from_base,
                           const std::vector<Parameter>& to, std::uint64_t to_base,
                           LaneMask lanes) {
  for (std::size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
    for_each_lane(lanes, [&](unsigned lane) {
      std::byte* stack = stacks_[lane].data();
      std::copy_n(stack + from_base + from[index].offset,
                  std::min(from[index].bytes, to[index].bytes), stack + to_base + to[index].offset);
    });
  }
}

std::uint64_t Warp::preset_value(const Preset& preset, unsigned lane) const {
  switch (preset.source) {
    case Preset::Source::kThread:
      return thread_index(lane)[preset.argument];
    case Preset::Source::kBlockSize:
      return block_->launch.block[preset.argument];
    case Preset::Source::kBlock:
      return block_->index[preset.argument];
    case Preset::Source::kGridSize:
      return block_->launch.grid[preset.argument];
    case Preset::Source::kLane:
      return lane;
    case Preset::Source::kFrame:
      break;
  }
  return frames_[depth_ - 1].base + preset.argument;
}

}  // namespace gpufault::emulator::ptx
