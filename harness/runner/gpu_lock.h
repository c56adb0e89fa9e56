#pragma once

#include <functional>
#include <string>

#include "harness/runner/descriptor.h"

namespace gpufault {

// Keeps other gpufault runs, of any user, off a GPU for as long as the result lives. Calls
// `on_wait` if it has to wait, and gives up early if the run is interrupted.
Descriptor lock_gpu(const std::string& uuid, const std::function<void()>& on_wait);

}  // namespace gpufault
