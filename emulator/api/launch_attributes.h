// The attributes of launches, and the priorities of streams. Failures throw ApiError.
#pragma once

#include <driver_types.h>

#include "emulator/core/work/stream.h"

namespace gpufault::emulator {

// A lower number is a higher priority, and a number out of range is clamped.
inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;
int clamped_priority(int priority);

void set_attribute(KernelWork& kernel, cudaLaunchAttributeID name,
                   const cudaLaunchAttributeValue& value);
}  // namespace gpufault::emulator
