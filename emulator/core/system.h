// Makes a process's contexts, and holds all that they share. Only the entry points and the checks
// call system(). The core's own parts are given what they need.
#pragma once

#include <map>
#include <vector>

#include "emulator/core/base/driver_status.h"
#include "emulator/core/work/process.h"

namespace gpufault::emulator {

class System : public Process {
 public:
  // Creates an active context, beside any others that the device has.
  Context& create_context(DeviceId device);

  // Each device has one primary context, which the runtime and libraries share. It is inactive
  // until it is retained, and again after its last release or a reset. A reset keeps the count.
  Context& primary_context(DeviceId device);
  Context& retain_primary_context(DeviceId device);
  [[nodiscard]] bool is_primary(const Context& context) const;
  // Throws ApiError if the context is not retained.
  void release_primary_context(DeviceId device);

  // Returns the device that CUDA_VISIBLE_DEVICES gives this ordinal, or throws ApiError.
  [[nodiscard]] DeviceId device_at(int ordinal) const;
  [[nodiscard]] int ordinal_of(DeviceId device) const;

 private:
  struct Primary {
    Context* context = nullptr;
    int retains = 0;
  };

  Context& add_context(DeviceId device);

  std::map<DeviceId, Primary> primaries_;
};

// The first call reads the environment, as initialising a driver would. The caller must hold the
// monitor's lock, except to read the machine. The system is never destroyed, because streams still
// use it while a program exits.
System& system();

}  // namespace gpufault::emulator
