// How one trial is run. The runner passes these to a case as flags.
#pragma once

#include <array>
#include <cstdint>

#include "harness/wire/enum_names.h"

namespace gpufault {

// The way the host looks for the error after the trigger.
enum class Observer : std::uint8_t { kDeviceSync };
constexpr auto names_of(Observer) { return std::array{"device-sync"}; }

enum class LaunchMode : std::uint8_t { kAsync, kBlocking };
constexpr auto names_of(LaunchMode) { return std::array{"async", "blocking"}; }

// Far below the few seconds that a display GPU's watchdog allows.
inline constexpr int kMaxDelayUs = 500'000;

struct TrialSettings {
  bool fixed = false;
  Observer observer = Observer::kDeviceSync;
  LaunchMode launch = LaunchMode::kAsync;
  int delay_us = 0;  // how long the kernel waits before its bad instruction

  bool operator==(const TrialSettings&) const = default;
};

}  // namespace gpufault
