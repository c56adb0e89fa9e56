// Says in words what lies at or near an address. Needs the monitor.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/device/machine.h"
#include "emulator/diagnosis/finding.h"
#include "emulator/ptx/grid.h"

namespace gpufault::emulator {

// For an address that a kernel on `device` used, or that the host did.
std::vector<Fact> global_address_facts(std::uint64_t address, DeviceId device);

// For any access by that launch.
std::vector<Fact> address_facts(const ptx::Access& access, const ptx::Launch& launch,
                                DeviceId device);

}  // namespace gpufault::emulator
