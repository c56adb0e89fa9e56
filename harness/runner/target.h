// Chooses the back end, and finds out what it offers.
#pragma once

#include <optional>
#include <string>

#include "harness/model/run_result.h"
#include "harness/runner/installation.h"
#include "harness/runner/options.h"

namespace gpufault {

// The real machine, or one of the emulator's.
struct Machine {
  std::optional<std::string> name;  // the emulator's
  std::vector<Device> devices;
};

struct Target {
  std::vector<Machine> machines;  // the one that `inventory` describes comes first
  Inventory inventory;            // of the chosen back end
  Inventory nvidia;               // of NVIDIA's libraries, which driverless cases use on either
  Environment environment;
  bool has_stub_driver = false;
  // Set where the machine has a GPU that CUDA cannot use. Falling back to the emulator would hide
  // the very regression that the user may be looking for.
  std::optional<std::string> gpu_problem;
};

Target find_target(const Installation& installation, const RunOptions& options,
                   const std::optional<std::string>& gpu_sign);

// Why an inventory has no devices, in words.
std::string explain_no_devices(const Inventory& inventory);

// What is wrong when a child loaded the back end that was not asked for.
std::string explain_wrong_backend(Backend found);

}  // namespace gpufault
