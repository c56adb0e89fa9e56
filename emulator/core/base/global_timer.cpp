#include "emulator/core/base/global_timer.h"

#include "emulator/clock.h"

namespace gpufault::emulator {
namespace {

// The offset is large enough to expose a program that mistakes the timer for Unix time.
constexpr std::chrono::milliseconds kBehindUnixTime{3600};

}  // namespace

GlobalTimer::GlobalTimer(std::chrono::nanoseconds step, std::int32_t drift_ppm)
    : step_ns_(step.count()),
      drift_(drift_ppm / 1e6),
      host_start_ns_(raw_clock_ns()),
      start_ns_(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch() -
                                         kBehindUnixTime)
                    .count()) {}

std::uint64_t GlobalTimer::read_ns() const {
  const std::int64_t elapsed_ns = raw_clock_ns() - host_start_ns_;
  const std::int64_t time_ns =
      start_ns_ + elapsed_ns + static_cast<std::int64_t>(static_cast<double>(elapsed_ns) * drift_);
  return time_ns - (time_ns % step_ns_);
}

}  // namespace gpufault::emulator
