// A warp is 32 threads that execute each instruction together and may diverge at branches.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "emulator/ptx/decode/code.h"
#include "emulator/ptx/execute/fingerprint.h"
#include "emulator/ptx/execute/kernel_run.h"
#include "emulator/ptx/execute/path.h"

namespace gpufault::emulator::ptx {

class Block;

// Maps the `size` device addresses from `begin` to host memory.
struct Translation {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::byte* data = nullptr;
  // In local memory each lane has bytes of its own, this far from the previous lane's.
  std::uint64_t lane_stride = 0;
  bool is_read_only = false;

  static Translation of(const MemoryRegion& region) {
    return {.begin = region.begin,
            .size = region.size,
            .data = region.data.get(),
            .is_read_only = region.is_read_only};
  }

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return bytes <= size && address - begin <= size - bytes;
  }
  [[nodiscard]] std::byte* at(std::uint64_t address, unsigned lane) const {
    return data + (address - begin) + (lane * lane_stride);
  }
};

class Warp {
 public:
  Warp(Block& block, std::uint32_t rank);

  // Block calls the following methods.

  // Starts the kernel from its first instruction, for the block's current index.
  void start();
  // Runs until each lane has exited, waits for others, or has yielded.
  void run();
  void pass_barrier(LaneMask lanes);
  [[nodiscard]] LaneMask live_lanes() const { return live_lanes_; }
  [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
  [[nodiscard]] bool has_path(Path::State state) const;
  [[nodiscard]] ActiveLanes active(const Path& path, LaneMask lanes) const;
  void add_state_to(Fingerprint& state) const;

  // Instruction handlers call the following methods.

  [[nodiscard]] Source read(OperandId id) const {
    return {(id.is_constant ? constants_ : registers_) + id.index, id.is_wide};
  }
  Destination write(OperandId id) {
    Lanes* first = registers_ + id.index;
    return {.low = first->data(), .high = (id.is_wide ? first + 1 : &discarded_)->data()};
  }
  [[nodiscard]] LaneMask where_true(OperandId predicate, LaneMask lanes) const {
    const LaneMask set = lanes_set_in(read(predicate).low);
    return lanes & (predicate.is_negated ? ~set : set);
  }
  // Returns true if each lane of a kernel's register is known to hold one more than the last.
  [[nodiscard]] bool is_consecutive(OperandId id) const {
    return !id.is_constant && id.index == consecutive_register_;
  }
  void skip_next_instruction() { ++running_.next; }

  // Runs a pure instruction for the whole warp, and keeps operands[0] as it was in the other lanes.
  [[gnu::noinline]] void run_masked(const Instruction& instruction, LaneMask lanes);

  // Returns each lane's address for an access, without the immediate.
  Source bases_of(const Instruction& access) {
    return access.is_indexed() ? index_addresses(access) : read(access.operands[0]);
  }

  // Returns the range around an access, whose size must be a power of two. Throws Fault.
  [[gnu::noinline]] Translation translate(const Access& access, unsigned lane);
  // Returns the region of global memory that last held an address like this one.
  [[nodiscard]] const MemoryRegion& likely_region(std::uint64_t address) const {
    return run_->recent_regions[run_->likely_regions[KernelRun::slot_of(address)]];
  }
  // Returns the range that may hold the address, which is empty if there is none. It never faults.
  Translation range_around(Space space, std::uint64_t address) {
    if (space == Space::kShared) return shared_;
    // No other generic address lies in a region of global memory.
    const MemoryRegion& likely = likely_region(address);
    const bool is_likely = address - likely.begin < likely.size && aperture_of(space) == 0;
    return is_likely ? Translation::of(likely) : look_up(space, address);
  }
  // Returns the 64-bit values from which the running access's address was computed: those that the
  // function loaded or was given, and constants. One of them is usually the array's start.
  [[nodiscard]] std::vector<std::uint64_t> pointers_behind(const Instruction& access,
                                                           unsigned lane) const;
  // These make one lane's access that no operands describe, as a built-in function does, and tell
  // the observers. Throws Fault.
  void load_for_lane(const Access& access, unsigned lane, void* value);
  void store_for_lane(const Access& access, unsigned lane, const void* value);
  // Records that the lanes may be spinning on a value that another thread will write. A loop that
  // polls yields sooner, so that the other thread gets to run.
  void note_poll();

  // Each lane's input to a warp collective, such as a shuffle or a vote.
  [[nodiscard]] Source collective_inputs() const { return {collective_inputs_.data(), true}; }
  [[nodiscard]] LaneMask participants_of(unsigned lane) const {
    return member_masks_[lane] & live_lanes_;
  }

  // See Step::evaluate.
  void evaluate(const Instruction& instruction, LaneMask lanes, std::span<WideLanes> operands);

  [[noreturn]] void fault(Fault fault, unsigned lane) const;

  [[nodiscard]] ActiveLanes active(LaneMask lanes) const { return active(running_, lanes); }
  [[nodiscard]] const Code& code() const { return *running_.frame->code; }
  [[nodiscard]] const Translation& shared_memory() const { return shared_; }
  [[nodiscard]] Block& block() const { return *block_; }
  [[nodiscard]] KernelRun& kernel_run() const { return *run_; }
  [[nodiscard]] Extent thread_index(unsigned lane) const;

 private:
  // Scheduling, in warp.cpp.
  bool take_next_path();
  void bind_registers() {
    registers_ = register_files_[running_.frame->depth].data();
    constants_ = code().constants.data();
  }
  template <bool kIsObserved>
  void run_path();
  bool run_in_step(const Instruction& instruction, LaneMask lanes);
  [[noreturn]] void refuse(const Instruction& instruction, LaneMask lanes) const;
  void run_control_flow(const Instruction& instruction, LaneMask lanes);
  void branch(std::uint32_t target, LaneMask lanes);
  void add_path(const Path& path);
  // Schedules `lanes` of the running path to continue at instruction `next`.
  void add_path(std::uint32_t next, LaneMask lanes, Path::State state = Path::State::kReady);

  // Waiting for other threads, in warp_waits.cpp.
  void arrive_at_barrier(const Instruction& instruction, LaneMask lanes);
  void arrive_at_collective(const Instruction& instruction, LaneMask lanes);
  bool run_converged_collective(const Instruction& instruction, LaneMask lanes);
  void take_collective_inputs(const Instruction& instruction, LaneMask lanes);
  bool complete_collectives();
  void release(Path::State state, LaneMask lanes);

  // Calls, in warp_calls.cpp.
  void call(const Instruction& instruction, LaneMask lanes);
  Frame& add_frame(const Frame& frame);
  void enter(Frame& frame, LaneMask lanes);
  void leave(LaneMask lanes);
  void grow_stacks(std::uint64_t bytes);
  void copy_parameters(const std::vector<Parameter>& from, std::uint64_t from_base,
                       const std::vector<Parameter>& to, std::uint64_t to_base, LaneMask lanes);
  void fill_special_register(const SpecialRegister& special, const Frame& frame, LaneMask lanes);

  // Memory, in warp_memory.cpp.
  [[gnu::noinline]] Translation look_up(Space space, std::uint64_t address);
  [[gnu::noinline]] Source index_addresses(const Instruction& access);
  Translation look_up_global(std::uint64_t address);

  // Telling the observers, in warp_observed.cpp.
  void run_observed(const Instruction& instruction, LaneMask lanes);
  void announce(WarpAccess& access) const;
  void announce_for_lane(const Access& access, unsigned lane, const void* value) const;

  Block* block_;
  KernelRun* run_;
  std::uint32_t rank_;
  Translation shared_;
  LaneMask launched_lanes_ = kAllLanes;
  std::vector<SpecialRegister> block_indices_;  // the registers that change from block to block
  std::uint32_t consecutive_register_ = UINT32_MAX;

  LaneMask live_lanes_ = 0;
  Path running_;
  bool is_new_ = false;      // running_ is at the kernel's start, and has yet to run.
  std::vector<Path> paths_;  // This holds every path except running_.
  // The warp yields to other warps once it has taken this many more backward branches.
  std::int32_t loop_budget_ = 0;

  std::deque<Frame> frames_;  // The kernel's comes first.
  std::vector<Frame*> spare_frames_;
  // There is one register file for each call depth. Lanes in different functions can share a file,
  // because each lane uses only its own element of a register.
  std::vector<std::vector<Lanes>> register_files_;
  Lanes* registers_ = nullptr;
  const Lanes* constants_ = nullptr;

  // Each lane may use stack_bytes_ of its stack. The stacks lie stack_stride_ apart.
  std::vector<std::byte> stacks_;
  std::uint64_t stack_bytes_ = 0;
  std::uint64_t stack_stride_ = 0;

  LaneMask lanes_at_collective_ = 0;
  std::array<Handler, kWarpSize> collective_operations_{};
  WideLanes collective_inputs_{};
  Lanes member_masks_{};

  std::array<Lanes, 3> thread_indices_{};
  WideLanes indexed_addresses_{};
  Lanes discarded_{};
};

}  // namespace gpufault::emulator::ptx
