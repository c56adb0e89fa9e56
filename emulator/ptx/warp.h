// 32 threads that run an instruction together, and part ways at branches.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/ptx/code.h"
#include "emulator/ptx/grid.h"
#include "emulator/ptx/hardware.h"

namespace gpufault::emulator::ptx {

// What the warps of one block share.
struct Block {
  const Launch& launch;
  Hardware& hardware;
  std::vector<std::byte> arguments;
  std::vector<std::byte> shared;
  Extent index{};
  std::array<Window, 4> recent_windows{};  // most accesses need no look-up in the address space
  std::size_t oldest_window = 0;
};

class Warp {
 public:
  Warp(Block& block, std::uint32_t first_thread) : block_(&block), first_thread_(first_thread) {}

  // Enters the kernel, for the block's current index.
  void start();
  // True if lanes wait at a barrier; the next call takes them past it.
  bool run_to_barrier();

  [[nodiscard]] const Lanes& read(Slot slot) const {
    return slot.is_constant ? constants_[slot.index] : registers_[slot.index];
  }
  Lanes& write(Slot slot) { return registers_[slot.index]; }

  // The host memory behind an access of a power of two bytes. Throws Fault.
  std::byte* locate(Space space, std::uint64_t address, std::uint64_t bytes, unsigned lane);

  [[nodiscard]] const Code& code() const { return *frames_[depth_ - 1].code; }
  [[nodiscard]] const Block& block() const { return *block_; }
  [[nodiscard]] LaneMask live_lanes() const { return live_lanes_; }
  [[nodiscard]] Extent thread_index(unsigned lane) const;

 private:
  // Lanes that stand at the same instruction.
  struct Path {
    std::uint32_t next = 0;
    LaneMask lanes = 0;
    bool at_barrier = false;
  };

  struct Frame {
    const Code* code = nullptr;
    const CallArguments* call = nullptr;  // in the caller; null for the kernel
    LaneMask lanes = 0;
    std::uint64_t base = 0;  // in each lane's stack
    std::vector<Lanes> registers;
    std::vector<Path> paths;

    [[nodiscard]] std::uint64_t end() const { return base + code->frame_bytes; }
  };

  // Scheduling, in warp.cpp.
  Frame& frame() { return frames_[depth_ - 1]; }
  void add_path(Path path);
  void run_path(Path path, std::uint32_t meeting_point);
  void divert(const Instruction& instruction, std::uint32_t position, LaneMask lanes);
  [[nodiscard]] LaneMask guarded(const Instruction& instruction, LaneMask lanes) const;

  // Calls, in warp_calls.cpp.
  void call(const Instruction& instruction, std::uint32_t position, LaneMask lanes);
  void push_frame(const Code& code, const CallArguments* call, LaneMask lanes);
  void pop_frame();
  void bind_registers();
  void copy_parameters(const std::vector<Parameter>& from, std::uint64_t from_base,
                       const std::vector<Parameter>& to, std::uint64_t to_base, LaneMask lanes);
  [[nodiscard]] std::uint64_t preset_value(const Preset& preset, unsigned lane) const;

  std::byte* locate_global(std::uint64_t address, std::uint64_t bytes);

  Block* block_;
  std::uint32_t first_thread_;
  LaneMask live_lanes_ = 0;
  std::vector<Frame> frames_;  // kept beyond depth_, so that their registers are reused
  std::size_t depth_ = 0;
  std::array<std::vector<std::byte>, kWarpSize> stacks_;
  Lanes* registers_ = nullptr;
  const Lanes* constants_ = nullptr;
};

}  // namespace gpufault::emulator::ptx
