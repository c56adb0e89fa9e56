// Functions decoded for execution: every name is resolved and every instruction has its handler.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/ptx/syntax.h"

namespace gpufault::emulator::ptx {

inline constexpr unsigned kWarpSize = 32;
using LaneMask = std::uint32_t;
// One register, across a warp. Readers take the low bits that their type needs.
using Lanes = std::array<std::uint64_t, kWarpSize>;

// A register of the running function, or one of its constants.
struct Slot {
  std::uint32_t index = 0;
  bool is_constant = false;
};

class Warp;
struct Instruction;
using Handler = void (*)(Warp& warp, const Instruction& instruction, LaneMask lanes);

// All but kNext change which lanes run where, so the warp's scheduler carries them out.
enum class Flow : std::uint8_t { kNext, kBranch, kCall, kReturn, kExit, kBarrier };

struct Instruction {
  Handler handler = nullptr;
  Flow flow = Flow::kNext;
  Space space = Space::kGeneric;
  std::uint8_t elements = 1;  // of a vector access
  bool guard_negated = false;
  std::optional<Slot> guard;
  std::array<Slot, 5> slots{};
  std::uint64_t immediate = 0;  // an address's offset, a branch's target, or an index into Code
};

// A .param variable: in the kernel's argument buffer, or in a device function's stack frame.
struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

// The callee's address is the instruction's first slot.
struct CallArguments {
  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
};

// A register that is filled when the function is entered.
struct Preset {
  enum class Source : std::uint8_t { kThread, kBlockSize, kBlock, kGridSize, kLane, kFrame };
  Source source = Source::kFrame;
  std::uint32_t argument = 0;  // the axis, or the offset in the frame
  std::uint32_t register_index = 0;
};

struct Code {
  std::string name;
  bool has_body = false;
  std::optional<std::uint64_t> max_threads;
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  std::uint32_t argument_bytes = 0;  // kernels only
  std::uint32_t frame_bytes = 0;
  std::uint32_t register_count = 0;
  std::vector<Instruction> instructions;
  std::vector<Lanes> constants;
  std::vector<Preset> presets;
  std::vector<CallArguments> calls;
  std::vector<std::string> refusals;  // what each unsupported instruction will say if reached
};

}  // namespace gpufault::emulator::ptx
