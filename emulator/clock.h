#pragma once

#include <cstdint>
#include <ctime>

namespace gpufault::emulator {

inline std::int64_t clock_ns(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return (time.tv_sec * 1'000'000'000LL) + time.tv_nsec;
}

// The emulated device's oscillator. Like a real one, it is not adjusted by NTP.
inline std::int64_t raw_clock_ns() { return clock_ns(CLOCK_MONOTONIC_RAW); }

}  // namespace gpufault::emulator
