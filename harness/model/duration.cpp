#include "harness/model/duration.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace gpufault {

std::string format_duration(double nanoseconds) {
  constexpr std::array kUnits{"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  double value = nanoseconds;
  for (; std::abs(value) >= 999.5 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  const double size = std::abs(value);
  const int decimals =
      unit == 0 ? 0 : static_cast<int>(size < 99.95) + static_cast<int>(size < 9.995);
  return fmt::format("{:.{}f} {}", value, decimals, kUnits.at(unit));
}

}  // namespace gpufault
