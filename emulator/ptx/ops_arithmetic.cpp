// add, sub, mul, mad, fma, div, rem, neg, abs, min, max, sqrt, rcp.
#include <algorithm>
#include <cmath>
#include <functional>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

// Wide enough for any product of two Ts. Integer results are cut to size by whoever reads them, so
// sums and low products are done once, in 64 unsigned bits, where overflow is defined.
template <typename T>
using Product =
    std::conditional_t<sizeof(T) == 8,
                       std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
using Word = std::uint64_t;

template <bool kHighHalf>
struct MultiplyAdd {
  template <typename T>
  Word operator()(T left, T right, Word addend) const {
    const Product<T> product = Product<T>{left} * Product<T>{right};
    return static_cast<Word>(kHighHalf ? product >> (8 * sizeof(T)) : product) + addend;
  }
};

// PTX leaves division by zero unspecified, and a GPU does not trap on it.
struct Divide {
  template <typename T>
  Word operator()(T left, T right) const {
    return right == 0 ? ~Word{0} : static_cast<Word>(Product<T>{left} / Product<T>{right});
  }
};
struct Remainder {
  template <typename T>
  Word operator()(T left, T right) const {
    return right == 0 ? ~Word{0} : static_cast<Word>(Product<T>{left} % Product<T>{right});
  }
};
struct Absolute {
  template <typename T>
  Word operator()(T value) const {
    return std::cmp_less(value, 0) ? 0 - to_bits(value) : to_bits(value);
  }
};

void decode_integer_product(Decoding& decoding, Type type) {
  const std::string_view part = decoding.take_any({"lo", "hi", "wide"});
  const Handler handler = with_integer(type, [&]<typename T>(T) -> Handler {
    return part == "hi" ? lanewise<MultiplyAdd<true>, T, T, Word>
                        : lanewise<MultiplyAdd<false>, T, T, Word>;
  });
  if (decoding.name() == "mad") {
    decoding.compute(handler, {type, type, type});
  } else {
    decoding.compute(handler, {type, type});
    decoding.instruction().slots[3] = decoding.constant(0);
  }
}

Handler integer_handler(std::string_view name, Type type) {
  if (name == "add") return lanewise<std::plus<>, Word, Word>;
  if (name == "sub") return lanewise<std::minus<>, Word, Word>;
  if (name == "neg") return lanewise<std::negate<>, Word>;
  if (name == "div") return with_integer(type, binary(Divide{}));
  if (name == "rem") return with_integer(type, binary(Remainder{}));
  if (name == "abs") return with_integer(type, unary(Absolute{}));
  if (name == "min")
    return with_integer(type, binary([](auto a, auto b) { return std::min(a, b); }));
  if (name == "max")
    return with_integer(type, binary([](auto a, auto b) { return std::max(a, b); }));
  return nullptr;
}

Handler float_handler(std::string_view name, Type type) {
  if (name == "add") return with_float(type, binary(std::plus{}));
  if (name == "sub") return with_float(type, binary(std::minus{}));
  if (name == "mul") return with_float(type, binary(std::multiplies{}));
  if (name == "div") return with_float(type, binary(std::divides{}));
  if (name == "neg") return with_float(type, unary(std::negate{}));
  if (name == "abs") return with_float(type, unary([](auto a) { return std::fabs(a); }));
  if (name == "sqrt") return with_float(type, unary([](auto a) { return std::sqrt(a); }));
  if (name == "rcp") return with_float(type, unary([](auto a) { return 1 / a; }));
  if (name == "min")
    return with_float(type, binary([](auto a, auto b) { return std::fmin(a, b); }));
  if (name == "max")
    return with_float(type, binary([](auto a, auto b) { return std::fmax(a, b); }));
  if (name == "fma" || name == "mad") {
    return with_float(type, ternary([](auto a, auto b, auto c) { return std::fma(a, b, c); }));
  }
  return nullptr;
}

// 0 for an opcode of another family.
int source_count(std::string_view name) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  if (is_one_of({"neg", "abs", "sqrt", "rcp"})) return 1;
  if (is_one_of({"add", "sub", "mul", "div", "rem", "min", "max"})) return 2;
  return is_one_of({"mad", "fma"}) ? 3 : 0;
}

}  // namespace

bool decode_arithmetic(Decoding& decoding) {
  const std::string_view name = decoding.name();
  const int sources = source_count(name);
  if (sources == 0) return false;
  const Type type = decoding.take_type();
  if (!type.is_float() && (name == "mul" || name == "mad")) {
    decode_integer_product(decoding, type);
    return true;
  }
  // The exact result is within the error that the approximate forms allow.
  if (type.is_float()) decoding.take_any({"rn", "approx", "full"});
  const Handler handler = type.is_float() ? float_handler(name, type) : integer_handler(name, type);
  if (sources == 1) decoding.compute(handler, {type});
  if (sources == 2) decoding.compute(handler, {type, type});
  if (sources == 3) decoding.compute(handler, {type, type, type});
  return true;
}

}  // namespace gpufault::emulator::ptx
