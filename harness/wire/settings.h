// How one trial is run. The runner passes these to a case as flags.
#pragma once

#include <array>
#include <cstdint>

#include "harness/wire/enum_names.h"

namespace gpufault {

// The way the host looks for the error after the trigger.
enum class Observer : std::uint8_t {
  // Waiting.
  kDeviceSync,
  kStreamSync,
  kEventSync,
  kMemcpy,
  // Polling.
  kStreamQuery,
  kEventQuery,
  kLastError,
  kNextLaunch,
  kMalloc,
  // Indirect.
  kFree,
  kOtherStream,
  kOtherThread,
  kCallback,
  kHostFunc,
};
constexpr auto names_of(Observer) {
  return std::array{"device-sync",  "stream-sync",  "event-sync",  "memcpy",   "stream-query",
                    "event-query",  "last-error",   "next-launch", "malloc",   "free",
                    "other-stream", "other-thread", "callback",    "host-func"};
}

// Bound to return the error of the work that it waits for.
constexpr bool waits(Observer observer) { return observer <= Observer::kMemcpy; }

// The others can only ever learn of an error: to them, running work and finished work look alike.
constexpr bool sees_completion(Observer observer) {
  return observer != Observer::kLastError && observer != Observer::kNextLaunch &&
         observer != Observer::kMalloc && observer != Observer::kOtherStream;
}

enum class LaunchMode : std::uint8_t { kAsync, kBlocking, kGraph };
constexpr auto names_of(LaunchMode) { return std::array{"async", "blocking", "graph"}; }

// How a host thread waits for the device: cudaDeviceSchedule*.
enum class Schedule : std::uint8_t { kAuto, kSpin, kYield, kBlockingSync };
constexpr auto names_of(Schedule) { return std::array{"auto", "spin", "yield", "blocking-sync"}; }

// Far below the few seconds that a display GPU's watchdog allows.
inline constexpr int kMaxDelayUs = 500'000;
inline constexpr int kMaxBoundMs = 30'000;

struct TrialSettings {
  bool fixed = false;
  Observer observer = Observer::kDeviceSync;
  LaunchMode launch = LaunchMode::kAsync;
  Schedule schedule = Schedule::kAuto;
  int delay_us = 0;     // how long the kernel waits before its bad instruction
  int bound_ms = 1000;  // how long after that an observer that does not wait keeps looking
  // Holds the kernel back until a few correct calls have followed its launch. It spoils the
  // timings, so it is for `show`, and no result file has it.
  bool innocent_calls = false;

  bool operator==(const TrialSettings&) const = default;
};

}  // namespace gpufault
