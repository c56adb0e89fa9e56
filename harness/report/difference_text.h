#pragma once

#include <string>

#include "harness/compare/fleet.h"
#include "harness/report/terminal.h"

namespace gpufault {

std::string format_difference(const Difference& difference, const Terminal& terminal);
std::string format_fleet(const FleetReport& fleet, const Terminal& terminal);

}  // namespace gpufault
