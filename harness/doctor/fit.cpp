#include "harness/doctor/fit.h"

#include <sstream>

namespace gpufault {

std::optional<DriverFit> driver_fit(const Examination& facts) {
  if (!facts.inventory || !facts.inventory->driver_level) return std::nullopt;
  const Version driver = *facts.inventory->driver_level;
  const Version runtime = facts.inventory->runtime.value_or(facts.inventory->toolkit);
  if (driver >= runtime) return DriverFit::kFits;
  return driver.major == runtime.major ? DriverFit::kOlderMinor : DriverFit::kTooOld;
}

std::string_view built_targets() { return GPUFAULT_DEVICE_CODE; }

// Machine code runs on later GPUs of its own major version, and PTX on all later ones.
DeviceCode code_for(const Device& device, const Examination& facts, std::string_view targets) {
  bool has_machine_code = false;
  bool has_ptx = false;
  std::istringstream list{std::string(targets)};
  for (std::string target; std::getline(list, target, ',');) {
    const int number = std::stoi(target.substr(target.find('_') + 1));
    const Version built{.major = number / 10, .minor = number % 10};
    if (built > device.compute_capability) continue;
    has_ptx = has_ptx || target.starts_with("compute_");
    has_machine_code = has_machine_code || (target.starts_with("sm_") &&
                                            built.major == device.compute_capability.major);
  }
  const bool needs_ptx = facts.is_emulated() || facts.variable("CUDA_FORCE_PTX_JIT") == "1";
  if (has_machine_code && !needs_ptx) return DeviceCode::kMachineCode;
  if (!has_ptx) return DeviceCode::kNone;
  const bool compiles = driver_fit(facts) == DriverFit::kFits &&
                        (facts.is_emulated() || facts.variable("CUDA_DISABLE_PTX_JIT") != "1");
  return compiles ? DeviceCode::kPtx : DeviceCode::kPtxUnusable;
}

}  // namespace gpufault
