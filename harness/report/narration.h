#pragma once

#include <string>
#include <vector>

#include "harness/report/timeline.h"

namespace gpufault {

// What happened in a trial, a step at a time. It tells what was seen, never what was expected.
std::vector<std::string> narrate(const TrialRecord& trial, const std::vector<Moment>& timeline);

}  // namespace gpufault
