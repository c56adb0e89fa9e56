// Integer arithmetic: add, sub, mul, mad, mul24, mad24, div, rem, neg, abs, min, max, sad, dp2a
// and dp4a.
#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "emulator/ptx/decode/decoding.h"
#include "emulator/ptx/execute/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

// Whoever reads a register truncates it to their own type. Sums and low products can therefore be
// computed in unsigned 64-bit arithmetic, where overflow is defined.
template <unsigned kDroppedBits>
struct MultiplyAdd {
  template <typename T>
  Word operator()(T left, T right, Word addend) const {
    return static_cast<Word>((Product<T>{left} * Product<T>{right}) >> kDroppedBits) + addend;
  }
};

struct MultiplyAddLow {
  template <typename T>
  T operator()(T left, T right, T addend) const {
    return (left * right) + addend;
  }
};

// The product of two 32-bit numbers, or its high half.
template <typename Result>
struct MultiplyWide {
  template <typename T>
  Result operator()(T left, T right) const {
    return static_cast<Result>(to_bits(Product<T>{left} * right) >> (64 - (8 * sizeof(Result))));
  }
};

// Indices are scaled with this, most often by a power of two, which needs only shifts. The
// immediate is the exponent, from 1 to 31.
template <typename T>
void scale_wide(Warp& warp, const Instruction& instruction) {
  const Word32* values = warp.read(instruction.operands[1]).low;
  const Destination product = warp.write(instruction.operands[0]);
  const auto shift = static_cast<Word32>(instruction.immediate);
#pragma omp simd
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const Word32 value = values[lane];
    product.low[lane] = value << shift;
    product.high[lane] = static_cast<Word32>(static_cast<T>(value) >> (32 - shift));
  }
}

// Addresses are computed with this. Joining the halves would cost more than the sum itself.
void add_wide(Warp& warp, const Instruction& instruction) {
  const Source left = warp.read(instruction.operands[1]);
  const Source right = warp.read(instruction.operands[2]);
  const Destination sum = warp.write(instruction.operands[0]);
#pragma omp simd
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const Word32 low = left.low[lane] + right.low[lane];
    const Word32 high = left.high[lane] + right.high[lane] + (low < left.low[lane] ? 1 : 0);
    sum.low[lane] = low;
    sum.high[lane] = high;
  }
}

template <unsigned kDroppedBits>
struct MultiplyAdd24 {
  template <typename T>
  Word operator()(T left, T right, Word addend) const {
    const auto low_24_bits = [](T value) { return static_cast<T>(to_bits(value) << 8U) >> 8U; };
    return MultiplyAdd<kDroppedBits>{}(low_24_bits(left), low_24_bits(right), addend);
  }
};

// PTX leaves division by zero unspecified, and a GPU does not trap on it. A CPU also traps
// on the lowest number divided by -1.
struct Divide {
  template <typename T>
  Word operator()(T left, T right) const {
    if (right == 0) return ~Word{0};
    return std::cmp_equal(right, -1) ? 0 - to_bits(left) : to_bits(left / right);
  }
};
struct Remainder {
  template <typename T>
  Word operator()(T left, T right) const {
    if (right == 0) return ~Word{0};
    return std::cmp_equal(right, -1) ? 0 : to_bits(left % right);
  }
};
struct Absolute {
  template <typename T>
  Word operator()(T value) const {
    return std::cmp_less(value, 0) ? 0 - to_bits(value) : to_bits(value);
  }
};
struct AddDistance {
  template <typename T>
  Word operator()(T left, T right, T addend) const {
    return to_bits(std::max(left, right)) - to_bits(std::min(left, right)) + to_bits(addend);
  }
};
template <typename Operation>
struct Saturated {
  std::int64_t operator()(std::int32_t left, std::int32_t right) const {
    using Limits = std::numeric_limits<std::int32_t>;
    return std::clamp<std::int64_t>(Operation{}(std::int64_t{left}, right), Limits::min(),
                                    Limits::max());
  }
};
template <typename Left, typename Right>
struct DotBytes {
  Word operator()(Word left, Word right, Word sum) const {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      sum += to_bits(from_bits<Left>(left >> shift) * from_bits<Right>(right >> shift));
    }
    return sum;
  }
};

// Takes two 16-bit elements from `left`, and two bytes from `right`, starting at its bit `start`.
template <typename Left, typename Right>
struct DotPairs {
  Word operator()(Word left, Word right, Word sum, Word32 start) const {
    for (unsigned index = 0; index < 2; ++index) {
      sum += to_bits(from_bits<Left>(left >> (16 * index)) *
                     from_bits<Right>(right >> (start + (8 * index))));
    }
    return sum;
  }
};

// Returns null for a form that is too rare to be worth vectorising.
Handler vectorised_product(std::string_view name, std::string_view part, Type type) {
  if (part == "lo" && name == "mad") return by_width<MultiplyAddLow>(type);
  if (name != "mul") return nullptr;
  if (part == "lo") return by_width<std::multiplies<>>(type);
  if (type.bytes != 4) return nullptr;
  const auto of = [&]<typename Result>(Result) {
    return type.is_signed() ? vectorised<MultiplyWide<Result>, std::int32_t>()
                            : vectorised<MultiplyWide<Result>, Word32>();
  };
  return part == "wide" ? of(Word{}) : of(Word32{});
}

void decode_product(Decoding& decoding) {
  const Type type = decoding.take_type();
  const std::string_view part = decoding.take_any({"lo", "hi", "wide"});
  const bool is_high = part == "hi";
  const bool has_24_bits = decoding.name().ends_with("24");
  const Handler handler = with_integer(type, [&]<typename T>(T) -> Handler {
    if (!has_24_bits) {
      return is_high ? lanewise<MultiplyAdd<8 * sizeof(T)>, T, T, Word>
                     : lanewise<MultiplyAdd<0>, T, T, Word>;
    }
    if constexpr (sizeof(T) == 4) {
      return is_high ? lanewise<MultiplyAdd24<16>, T, T, Word>
                     : lanewise<MultiplyAdd24<0>, T, T, Word>;
    }
    return nullptr;
  });
  if (decoding.name().starts_with("mad")) {
    decoding.compute(handler, {type, type, type});
    if (part == "lo" && type.bytes == 4 && !has_24_bits)
      decoding.instruction().address_step = AddressStep::kMultiplyAdd;
  } else {
    decoding.compute(handler, {type, type});
    decoding.instruction().operands[3] = decoding.constant(0);
  }
  if (const Handler faster = vectorised_product(decoding.name(), part, type))
    decoding.set_handler(faster);
  const Operand& factor = decoding.operand(2);
  if (decoding.name() == "mul" && part == "wide" && type.bytes == 4 &&
      factor.kind == Operand::Kind::kInteger && std::has_single_bit(factor.bits) &&
      factor.bits > 1 && factor.bits <= INT32_MAX) {
    decoding.instruction().immediate = std::countr_zero(factor.bits);
    decoding.instruction().address_step =
        type.is_signed() ? AddressStep::kScaleSigned : AddressStep::kScaleUnsigned;
    decoding.set_handler(type.is_signed() ? for_this_cpu<whole_warp<scale_wide<std::int32_t>>>()
                                          : for_this_cpu<whole_warp<scale_wide<Word32>>>());
  }
}

void decode_pair_product(Decoding& decoding) {
  const bool left_is_signed = decoding.take_type().is_signed();
  const bool right_is_signed = decoding.take_type().is_signed();
  const auto with_left = [&]<typename Left>(Left) -> Handler {
    return right_is_signed ? lanewise<DotPairs<Left, std::int8_t>, Word, Word, Word, Word32>
                           : lanewise<DotPairs<Left, std::uint8_t>, Word, Word, Word, Word32>;
  };
  decoding.compute(left_is_signed ? with_left(std::int16_t{}) : with_left(std::uint16_t{}),
                   {kWordType, kWordType, kWordType});
  decoding.instruction().operands[4] =
      decoding.constant(decoding.take_any({"lo", "hi"}) == "hi" ? 16 : 0);
}

void decode_dot_product(Decoding& decoding) {
  const bool left_is_signed = decoding.take_type().is_signed();
  const bool right_is_signed = decoding.take_type().is_signed();
  const auto with_left = [&]<typename Left>(Left) -> Handler {
    return right_is_signed ? lanewise<DotBytes<Left, std::int8_t>, Word, Word, Word>
                           : lanewise<DotBytes<Left, std::uint8_t>, Word, Word, Word>;
  };
  decoding.compute(left_is_signed ? with_left(std::int8_t{}) : with_left(std::uint8_t{}),
                   {kWordType, kWordType, kWordType});
}

template <typename Operation>
Handler sum_handler(Decoding& decoding, Type type) {
  if (decoding.take("sat")) return lanewise<Saturated<Operation>, std::int32_t, std::int32_t>;
  if (type.bytes != 8 || !std::is_same_v<Operation, std::plus<>>) return by_width<Operation>(type);
  decoding.instruction().address_step = AddressStep::kAddWide;
  return for_this_cpu<whole_warp<add_wide>>();
}

template <bool kIsMaximum, bool kRectifies = false>
struct Extreme {
  template <typename T>
  T operator()(T left, T right) const {
    const T chosen = (left < right) == kIsMaximum ? right : left;
    return kRectifies && std::cmp_less(chosen, 0) ? 0 : chosen;
  }
};

template <bool kIsMaximum>
Handler extreme_handler(Decoding& decoding, Type type) {
  if (decoding.take("relu")) return lanewise<Extreme<kIsMaximum, true>, std::int32_t, std::int32_t>;
  return with_integer(type, []<typename T>(T) -> Handler {
    if constexpr (sizeof(T) == 4) {
      return vectorised<Extreme<kIsMaximum>, T>();
    } else {
      return lanewise<Extreme<kIsMaximum>, T, T>;
    }
  });
}

Handler binary_handler(Decoding& decoding, Type type) {
  const std::string_view name = decoding.name();
  if (name == "add") return sum_handler<std::plus<>>(decoding, type);
  if (name == "sub") return sum_handler<std::minus<>>(decoding, type);
  if (name == "div") return with_integer(type, binary(Divide{}));
  if (name == "rem") return with_integer(type, binary(Remainder{}));
  if (name == "min") return extreme_handler<false>(decoding, type);
  if (name == "max") return extreme_handler<true>(decoding, type);
  return nullptr;
}

}  // namespace

bool decode_integer(Decoding& decoding) {
  const std::string_view name = decoding.name();
  const std::optional<Type> type = decoding.peek_type();
  if (!type || !type->is_integer()) return false;
  if (name == "mul" || name == "mad" || name == "mul24" || name == "mad24") {
    decode_product(decoding);
  } else if (name == "dp4a") {
    decode_dot_product(decoding);
  } else if (name == "dp2a") {
    decode_pair_product(decoding);
  } else if (name == "neg") {
    decoding.compute(by_width<std::negate<>>(*type), {decoding.take_type()});
  } else if (name == "abs") {
    decoding.compute(with_integer(*type, unary(Absolute{})), {decoding.take_type()});
  } else if (name == "sad") {
    decoding.compute(with_integer(*type, ternary(AddDistance{})),
                     {decoding.take_type(), *type, *type});
  } else if (const Handler handler = binary_handler(decoding, *type)) {
    decoding.compute(handler, {decoding.take_type(), *type});
  } else {
    return false;
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
