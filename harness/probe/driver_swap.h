// Lets a driverless case break its own environment.
#pragma once

#include <cstdint>

namespace gpufault::probe {

enum class DriverLibrary : std::uint8_t { kMissing, kStub };

// Restarts the program with that libcuda.so.1 first in LD_LIBRARY_PATH, which the loader reads only
// at start-up. Returns in the restarted program.
void restart_with(DriverLibrary library);

}  // namespace gpufault::probe
