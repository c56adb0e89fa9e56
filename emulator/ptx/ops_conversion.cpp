// cvt.
#include <cmath>
#include <limits>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

enum class Rounding : std::uint8_t { kNearest, kTowardZero, kDown, kUp };

template <typename Float>
Float round_to_whole(Float value, Rounding rounding) {
  if (rounding == Rounding::kNearest) return std::nearbyint(value);
  if (rounding == Rounding::kTowardZero) return std::trunc(value);
  return rounding == Rounding::kDown ? std::floor(value) : std::ceil(value);
}

template <typename To>
struct Cast {
  template <typename From>
  To operator()(From value) const {
    return static_cast<To>(value);
  }
};

// Out of range, a GPU clamps where C++ is undefined.
template <typename To>
struct RoundToWhole {
  template <typename Float>
  To operator()(Float value, Rounding rounding) const {
    const Float whole = round_to_whole(value, rounding);
    if constexpr (std::is_integral_v<To>) {
      using Limits = std::numeric_limits<To>;
      if (std::isnan(whole)) {  // PTX ISA, cvt: zero, unless either type has 64 bits
        const bool is_wide = sizeof(Float) == 8 || sizeof(To) == 8;
        return is_wide ? static_cast<To>(std::uint64_t{1} << ((8 * sizeof(To)) - 1)) : To{0};
      }
      if (whole <= static_cast<Float>(Limits::min())) return Limits::min();
      if (whole >= static_cast<Float>(Limits::max())) return Limits::max();
    }
    return static_cast<To>(whole);
  }
};

std::optional<Rounding> take_whole_rounding(Decoding& decoding) {
  if (decoding.take("rni")) return Rounding::kNearest;
  if (decoding.take("rzi")) return Rounding::kTowardZero;
  if (decoding.take("rmi")) return Rounding::kDown;
  if (decoding.take("rpi")) return Rounding::kUp;
  return std::nullopt;
}

}  // namespace

bool decode_conversion(Decoding& decoding) {
  if (decoding.name() != "cvt") return false;
  const Type to = decoding.take_type();
  const Type from = decoding.take_type();
  const std::optional<Rounding> rounding = take_whole_rounding(decoding);
  if (to.is_float()) decoding.take("rn");  // as a C++ cast rounds

  const auto choose = [&]<typename To>(To) -> Handler {
    if (rounding) {
      return with_float(from, []<typename From>(From) -> Handler {
        return lanewise<RoundToWhole<To>, From, Rounding>;
      });
    }
    if constexpr (std::is_integral_v<To>) {
      return with_integer(from, unary(Cast<To>{}));
    } else {
      return with_number(from, unary(Cast<To>{}));
    }
  };
  decoding.compute(with_number(to, choose), {from});
  if (rounding) decoding.instruction().slots[2] = decoding.constant(to_bits(*rounding));
  return true;
}

}  // namespace gpufault::emulator::ptx
