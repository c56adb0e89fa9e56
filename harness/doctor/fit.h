// Whether a driver suits this build, and whether this build has code for a GPU.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/doctor/examination.h"

namespace gpufault {

// A driver runs a later runtime of its own major release, but cannot compile that runtime's PTX.
enum class DriverFit : std::uint8_t { kFits, kOlderMinor, kTooOld };
constexpr auto names_of(DriverFit) { return std::array{"fits", "older-minor", "too-old"}; }

// Nothing where there is no driver.
std::optional<DriverFit> driver_fit(const Examination& facts);

enum class DeviceCode : std::uint8_t { kMachineCode, kPtx, kPtxUnusable, kNone };
constexpr auto names_of(DeviceCode) {
  return std::array{"machine-code", "ptx", "ptx-unusable", "none"};
}

// What the cases were compiled to, as in "compute_75,sm_75,sm_80".
std::string_view built_targets();

DeviceCode code_for(const Device& device, const Examination& facts,
                    std::string_view targets = built_targets());

}  // namespace gpufault
