// Functions decoded for execution: every name is resolved and every instruction has its handler.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/ptx/observer.h"
#include "emulator/ptx/parse/syntax.h"
#include "emulator/ptx/registers.h"

namespace gpufault::emulator::ptx {

class Warp;
struct Instruction;
using Handler = void (*)(Warp& warp, const Instruction& instruction, LaneMask lanes);

// All but kNext change which lanes run where, so the warp's scheduler carries them out.
enum class Flow : std::uint8_t {
  kNext,
  kBranch,
  kIndexedBranch,
  kCall,
  kReturn,
  kExit,
  kBarrier,     // waits for other warps of the block
  kArrive,      // counts towards a barrier without waiting
  kCollective,  // waits for lanes of the warp
  kRefuse,      // stands for something that the emulator lacks
};

enum class Effect : std::uint8_t {
  kOther,
  // The results of these three depend on nothing but their sources.
  kCopy,  // moves bits about, as for packing or widening a value
  kCompute,
  kCompare,  // operands[1] with operands[2]
  // An access has its address in operands[0], and the elements that it reads or writes in the
  // operands that follow.
  kRead,
  kWrite,
  kAtomic,
  kFence,
};

// The operands of an atomic update are its address, its old value and then its inputs.
enum class Update : std::uint8_t { kCount, kExchange, kCompareAndSwap, kAnd, kOr, kOther };

// The steps of computing an address, which the optimiser looks for.
enum class AddressStep : std::uint8_t {
  kOther,
  kMove,
  kAddWide,
  kMultiplyAdd,  // of 32 bits
  // These widen operands[1] to 64 bits, and shift it left by the immediate.
  kScaleSigned,
  kScaleUnsigned,
};

// Barriers and warp collectives keep these operands at fixed positions, where the scheduler reads
// them.
inline constexpr std::size_t kCollectiveInput = 1;
inline constexpr std::size_t kMemberMask = 2;
inline constexpr std::size_t kBarrierNumber = 2;
inline constexpr std::size_t kBarrierThreads = 3;  // 0 stands for the whole block

enum class Rounding : std::uint8_t { kNearest, kTowardZero, kDown, kUp };

struct FloatMode {
  Rounding rounding = Rounding::kNearest;
  bool flushes = false;       // .ftz flushes subnormal numbers to zero.
  bool saturates = false;     // .sat clamps the result to [0, 1].
  bool rectifies = false;     // .relu clamps a negative result to 0.
  bool stays_finite = false;  // .satfinite gives the largest number in place of infinity.

  bool operator==(const FloatMode&) const = default;
};

struct Instruction {
  static constexpr std::size_t kMaxElements = 8;
  static constexpr std::size_t kArrayBase = kMaxElements;
  using Operands = std::array<OperandId, kMaxElements + 1>;

  Handler handler = nullptr;
  Flow flow = Flow::kNext;
  Space space = Space::kGeneric;
  Effect effect = Effect::kOther;
  Update update = Update::kOther;
  AddressStep address_step = AddressStep::kOther;
  // An access may be indexed. Then operands[0] is an index to scale in this way, and its address is
  // the sum of that, the uniform operands[kArrayBase] and the immediate.
  AddressStep index_scaling = AddressStep::kOther;
  std::uint8_t index_shift = 0;
  Ordering ordering = Ordering::kWeak;
  Scope scope = Scope::kDevice;
  std::uint8_t elements = 1;  // of a vector access
  Type type;                  // Handlers that are not specialised for one type read it from here.
  FloatMode mode;
  bool may_poll = false;          // a load that is meant to see another thread's store
  bool may_diverge = false;       // a barrier that threads may reach at different instructions
  bool is_result_unused = false;  // an atomic update that tells its thread nothing
  bool is_volatile_data =
      false;  // a volatile load that is no poll: it decides nothing, or is half of a +=
  // For a load whose one use some lanes skip, how many instructions later that is.
  std::uint8_t distance_to_use = 0;
  bool is_only_use_of_load = false;
  bool decides_branch = false;  // a comparison with a uniform value; the next branches if it holds
  LocationId location = LocationId::kUnknown;
  std::optional<OperandId> guard;
  std::uint64_t immediate = 0;  // an address's offset, a branch's target, or an index into Code
  Operands operands{};

  [[nodiscard]] bool is_pure() const {
    return flow == Flow::kNext && effect >= Effect::kCopy && effect <= Effect::kCompare;
  }
  [[nodiscard]] bool is_access() const {
    return effect >= Effect::kRead && effect <= Effect::kAtomic;
  }
  [[nodiscard]] bool is_indexed() const { return index_scaling != AddressStep::kOther; }
  [[nodiscard]] bool has_same_address(const Instruction& other) const {
    const auto agree_in = [&](std::size_t index) {
      return operands[index].index == other.operands[index].index &&
             operands[index].is_constant == other.operands[index].is_constant;
    };
    return immediate == other.immediate && agree_in(0) && agree_in(kArrayBase);
  }
  [[nodiscard]] std::uint32_t access_bytes() const { return type.bytes * elements; }
};

// The parameters of one call. The callee's address is the call instruction's first operand.
struct CallArguments {
  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
};

// A read-only register, such as %tid.x, that is filled when the function is entered. The addresses
// of variables in the stack frame (kFrame) are supplied in the same way.
struct SpecialRegister {
  enum class Source : std::uint8_t {
    kThread,
    kBlockSize,
    kBlock,
    kGridSize,
    kThreadInGrid,  // kBlock * kBlockSize + kThread, which the optimiser recognises
    kWarp,
    kDynamicShared,
    kTotalShared,
    kGridWorkspace,
    kFrame
  };
  Source source = Source::kFrame;
  std::uint32_t argument = 0;  // an axis, a shift, or an offset in the frame
  std::uint32_t register_index = 0;

  [[nodiscard]] bool depends_on_block() const {
    return source == Source::kBlock || source == Source::kThreadInGrid;
  }
};

struct Code {
  std::string name;
  bool has_body = false;
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  std::uint32_t argument_bytes = 0;  // kernels only
  std::uint32_t frame_bytes = 0;
  // This is the frame without its parameters, which a GPU passes in registers.
  std::uint32_t local_bytes = 0;
  std::uint32_t register_count = 0;  // A 64-bit register counts twice.
  std::vector<Instruction> instructions;
  std::vector<Instruction> invariants;  // Kernels only: see optimise_kernel.
  // For each register of a kernel, whether it holds one value in every thread of a launch.
  std::vector<bool> is_uniform;
  std::vector<Lanes> constants;
  std::vector<SpecialRegister> special_registers;
  std::vector<CallArguments> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
  std::vector<Unsupported> refusals;  // for Flow::kRefuse
};

struct KernelCode {
  Code entry;
  std::map<std::uint64_t, Code> functions;  // by address
  SourceMap sources;
};

}  // namespace gpufault::emulator::ptx
