#include "emulator/api/launch_attributes.h"

#include <algorithm>
#include <bit>

#include "emulator/core/base/machine.h"
#include "emulator/core/base/not_emulated.h"

namespace gpufault::emulator {
namespace {

using Value = cudaLaunchAttributeValue;

// Older toolkits have no names for these.
constexpr int kPreferredCluster = 11;
constexpr int kCompletionEvent = 12;
constexpr int kDeviceUpdatable = 13;
constexpr int kCarveout = 14;
constexpr int kNvlinkScheduling = 16;

// These only tune a GPU. A kernel that is allowed to start before the one ahead of it ends is also
// correct if it does not.
constexpr auto kHints = std::to_array<int>(
    {cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeMemSyncDomainMap,
     cudaLaunchAttributeMemSyncDomain, cudaLaunchAttributeClusterSchedulingPolicyPreference,
     cudaLaunchAttributeProgrammaticStreamSerialization, kPreferredCluster, kCarveout,
     kNvlinkScheduling});

}  // namespace

int clamped_priority(int priority) {
  return std::clamp(priority, kGreatestPriority, kLeastPriority);
}

void set_attribute(KernelWork& kernel, cudaLaunchAttributeID name, const Value& value) {
  switch (static_cast<int>(name)) {
    case cudaLaunchAttributeCooperative:
      kernel.launch.is_cooperative = value.cooperative != 0;
      return;
    case cudaLaunchAttributeClusterDimension:
      kernel.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
      return;
    case cudaLaunchAttributePriority:
      kernel.priority = value.priority;
      return;
    case cudaLaunchAttributeProgrammaticEvent:
    case kCompletionEvent:
      not_emulated("an event as an attribute of a launch", "record it after the launch");
    case kDeviceUpdatable:
      not_emulated("a kernel node that the device can update");
    default:
      require_value(std::ranges::count(kHints, name) > 0, "the attribute", name);
  }
}

}  // namespace gpufault::emulator
