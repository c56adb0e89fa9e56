#include "emulator/device/machine.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "emulator/not_emulated.h"

namespace gpufault::emulator {
namespace {

constexpr int kDeviceCount = 4;

std::string_view variable(const char* name, std::string_view if_unset = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : if_unset;
}

// The list ends at its first entry that names no device.
std::vector<DeviceId> parse_visible(std::string_view list) {
  std::vector<DeviceId> visible;
  while (!list.empty()) {
    int index = -1;
    std::from_chars(list.begin(), list.end(), index);
    if (index < 0 || index >= kDeviceCount) break;
    if (std::ranges::count(visible, static_cast<DeviceId>(index)) > 0) break;
    visible.push_back(static_cast<DeviceId>(index));
    const std::size_t comma = list.find(',');
    list = comma == std::string_view::npos ? "" : list.substr(comma + 1);
  }
  return visible;
}

std::chrono::microseconds parse_delay(std::string_view text) {
  std::uint32_t delay_us = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), delay_us);
  if (error != std::errc{} || end != text.end()) {
    not_emulated("GPUFAULT_EMULATOR_REPORT_DELAY_US='" + std::string(text) +
                 "'; give whole microseconds");
  }
  return std::chrono::microseconds(delay_us);
}

}  // namespace

Machine machine_from_environment() {
  const std::string name(variable("GPUFAULT_EMULATOR_MACHINE", "default"));
  if (name != "default" && name != "no-ipc") not_emulated("a machine called '" + name + "'");
  return {.visible = parse_visible(variable("CUDA_VISIBLE_DEVICES", "0,1,2,3")),
          .launches_block = variable("CUDA_LAUNCH_BLOCKING") == "1",
          .loads_eagerly = variable("CUDA_MODULE_LOADING") == "EAGER",
          .compiles_ptx = variable("CUDA_DISABLE_PTX_JIT") != "1",
          .has_ipc = name != "no-ipc",
          .report_delay = parse_delay(variable("GPUFAULT_EMULATOR_REPORT_DELAY_US", "0")),
          .checks = variable("GPUFAULT_EMULATOR_STRICT") == "1" ? ptx::Checks::kStrict
                                                                : ptx::Checks::kAsHardware,
          .defect = Defect(variable("GPUFAULT_EMULATOR_DEFECT"))};
}

}  // namespace gpufault::emulator
