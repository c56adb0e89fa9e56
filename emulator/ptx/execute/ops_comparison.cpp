// setp, set, selp and slct.
#include <array>
#include <tuple>
#include <utility>

#include "emulator/ptx/decode/decoding.h"
#include "emulator/ptx/execute/coalescing.h"
#include "emulator/ptx/execute/float_mode.h"
#include "emulator/ptx/execute/half.h"

namespace gpufault::emulator::ptx {
namespace {

// A comparison is encoded in the instruction's immediate as the set of orderings that make it true.
constexpr std::uint32_t kLess = 1;
constexpr std::uint32_t kEqual = 2;
constexpr std::uint32_t kGreater = 4;
constexpr std::uint32_t kUnordered = 8;

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 18> kComparisons{{
    {"eq", kEqual},
    {"ne", kLess | kGreater},
    {"lt", kLess},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"ge", kGreater | kEqual},
    {"lo", kLess},
    {"ls", kLess | kEqual},
    {"hi", kGreater},
    {"hs", kGreater | kEqual},
    {"equ", kUnordered | kEqual},
    {"neu", kUnordered | kLess | kGreater},
    {"ltu", kUnordered | kLess},
    {"leu", kUnordered | kLess | kEqual},
    {"gtu", kUnordered | kGreater},
    {"geu", kUnordered | kGreater | kEqual},
    {"num", kLess | kEqual | kGreater},
    {"nan", kUnordered},
}};

// These operands follow the destination and the two values being compared.
constexpr std::size_t kCombinedWith = 3;
constexpr std::size_t kTruthTable = 4;
constexpr std::size_t kOpposite = 5;   // of setp
constexpr std::size_t kTrueValue = 5;  // of set

template <typename T>
bool holds(T left, T right, std::uint64_t accepted) {
  bool is_ordered = true;
  if constexpr (std::is_floating_point_v<T>) is_ordered = !std::isunordered(left, right);
  const std::uint32_t ordering = (left < right ? kLess : 0) | (left == right ? kEqual : 0) |
                                 (left > right ? kGreater : 0) | (is_ordered ? 0 : kUnordered);
  return (ordering & static_cast<std::uint32_t>(accepted)) != 0;
}

// This is a fast path for setp without modifiers, which covers nearly every comparison.
template <typename T>
void compare(Warp& warp, const Instruction& instruction) {
  // Only a predicate's lowest bit counts.
  apply_to_all<T>(warp, instruction,
                  [accepted = static_cast<Word32>(instruction.immediate)](T left, T right) {
                    Word32 outcome = left == right ? accepted / kEqual : accepted / kGreater;
                    if constexpr (std::is_floating_point_v<T>)
                      outcome = std::isunordered(left, right) ? accepted / kUnordered : outcome;
                    return left < right ? accepted / kLess : outcome;
                  });
}

// Most kernels start with `if (index >= count) return`, which only the last warps fail. The last
// lane's index is enough to show that no lane branches.
template <typename T>
bool try_skip_bounds_check(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes != kAllLanes || !instruction.decides_branch ||
      !warp.is_consecutive(instruction.operands[1]) ||
      warp.kernel_run().is_each_instruction_observed)
    return false;
  const auto last = lane_as<T>(warp.read(instruction.operands[1]), kWarpSize - 1);
  if (last >= lane_as<T>(warp.read(instruction.operands[2]), 0)) return false;
  copy_words(warp.write(instruction.operands[0]).low, &kZeroLanes);
  warp.skip_next_instruction();
  return true;
}

// Stands for a 16-bit float, or a pair of them.
struct Halves {};

// Returns the result and its negation, or for f16x2 and bf16x2 the result for each half.
template <typename T>
std::pair<bool, bool> outcomes(const Warp& warp, const Instruction& instruction, unsigned lane) {
  const Word left = warp.read(instruction.operands[1])[lane];
  const Word right = warp.read(instruction.operands[2])[lane];
  const auto holds_at = [&](unsigned shift) {
    const auto value = [&](Word bits) {
      if constexpr (std::is_same_v<T, Halves>) {
        const auto half = from_bits<std::uint16_t>(bits >> shift);
        const Type::Kind format = instruction.type.kind;
        return from_half(instruction.mode.flushes ? flush_half(half, format) : half, format);
      } else {
        return flushed(from_bits<T>(bits >> shift), instruction.mode);
      }
    };
    return holds(value(left), value(right), instruction.immediate);
  };
  const bool first = holds_at(0);
  const bool second = instruction.type.is_pair() ? holds_at(16) : !first;
  const OperandId third = instruction.operands[kCombinedWith];
  const bool other = from_bits<bool>(warp.read(third)[lane]) != third.is_negated;
  const Word table = warp.read(instruction.operands[kTruthTable])[lane];
  const auto combined = [&](bool outcome) {
    return from_bits<bool>(table >> ((outcome ? 2U : 0U) | (other ? 1U : 0U)));
  };
  return {combined(first), combined(second)};
}

template <typename T>
void set_predicates(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const auto [first, second] = outcomes<T>(warp, instruction, lane);
    warp.write(instruction.operands[0]).set(lane, to_bits(first));
    warp.write(instruction.operands[kOpposite]).set(lane, to_bits(second));
  });
}

template <typename T>
void set_value(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const auto [first, second] = outcomes<T>(warp, instruction, lane);
    const Word truth = warp.read(instruction.operands[kTrueValue])[lane];
    warp.write(instruction.operands[0])
        .set(lane, (first ? truth : 0) | (instruction.type.is_pair() && second ? truth << 16U : 0));
  });
}

Word true_value(Type result, Type compared) {
  if (result.is_half()) return to_half(1, result.kind);
  if (result.is_float()) return to_bits(1.0F);
  return compared.is_pair() ? 0xffff : ~Word{0};
}

std::uint32_t take_comparison(Decoding& decoding) {
  for (const auto& [modifier, accepted] : kComparisons) {
    if (decoding.take(modifier)) return accepted;
  }
  decoding.throw_unsupported();
}

// Encodes .and, .or or .xor as a table with one bit for each (result, other predicate) pair.
std::uint32_t take_truth_table(Decoding& decoding) {
  if (decoding.take("and")) return 0b1000;
  if (decoding.take("or")) return 0b1110;
  return decoding.take("xor") ? 0b0110 : 0b1100;
}

void decode_test(Decoding& decoding, bool writes_value) {
  Instruction& instruction = decoding.instruction();
  const Type result = writes_value ? decoding.take_type() : kPredicateType;
  const Type type = instruction.type = decoding.take_type();
  instruction.immediate = take_comparison(decoding);
  instruction.effect = Effect::kCompare;
  instruction.mode.flushes = !type.is_integer() && decoding.take("ftz");
  const bool is_combined = decoding.operand_count() > 3;
  const auto [first, second] = decoding.destination_pair(decoding.operand(0));
  instruction.operands = {
      first,
      decoding.source(decoding.operand(1), type),
      decoding.source(decoding.operand(2), type),
      is_combined ? decoding.predicate(decoding.operand(3)) : decoding.constant(0),
      decoding.constant(take_truth_table(decoding)),
      writes_value ? decoding.constant(true_value(result, type)) : second};
  const bool is_plain =
      !is_combined && !instruction.mode.flushes && decoding.operand(0).items.empty();
  const auto choose = [&]<typename T>(T) -> Handler {
    if (writes_value) return set_value<T>;
    if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
      if (is_plain && instruction.immediate == (kGreater | kEqual))
        return for_this_cpu<try_skip_bounds_check<T>, whole_warp<compare<T>>>();
    }
    if constexpr (!std::is_same_v<T, Halves> && sizeof(T) > 1) {
      if (is_plain) return for_this_cpu<whole_warp<compare<T>>>();
    }
    return set_predicates<T>;
  };
  decoding.set_handler(type.is_half() ? choose(Halves{}) : with_number(type, choose));
}

struct Select {
  template <typename T>
  T operator()(T if_true, T if_false, Word32 predicate) const {
    return (predicate & 1U) != 0 ? if_true : if_false;
  }
};

struct SelectBySign {
  template <typename T>
  Word operator()(Word if_positive, Word if_negative, T sign) const {
    return sign >= 0 ? if_positive : if_negative;
  }
};

}  // namespace

bool decode_comparison(Decoding& decoding) {
  const std::string_view name = decoding.name();
  if (name == "selp") {
    const Type type = decoding.take_type();
    decoding.compute(
        type.bytes == 8 ? vectorised<Select, Word, Word, Word32>() : vectorised<Select, Word32>(),
        {type, type, kPredicateType}, Effect::kCopy);
  } else if (name == "slct") {
    const Type type = decoding.take_type();
    const Type sign = decoding.take_type();
    decoding.compute(sign.is_float() ? lanewise<SelectBySign, Word, Word, float>
                                     : lanewise<SelectBySign, Word, Word, std::int32_t>,
                     {type, type, sign});
  } else {
    decode_test(decoding, name == "set");
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
