// The programs that `gpufault costs` times. They use the probe, but make no mistake.
#pragma once

namespace gpufault::workloads {

inline constexpr const char* kFamily = "workloads";
inline constexpr int kLaunchCount = 1000;

inline constexpr const char* kUnchecked = "launches-unchecked";
inline constexpr const char* kLastErrorEach = "launches-last-error-each";
inline constexpr const char* kSyncEach = "launches-sync-each";
inline constexpr const char* kLaunchBlocking = "launches-blocking";
inline constexpr const char* kContextAfterSuccess = "context-after-success";
inline constexpr const char* kContextAfterFault = "context-after-fault";

}  // namespace gpufault::workloads
