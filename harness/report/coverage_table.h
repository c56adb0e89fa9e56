#pragma once

#include <string>

#include "harness/model/coverage.h"
#include "harness/report/terminal.h"

namespace gpufault {

// A row for each code, then the counts.
std::string format_coverage(const Coverage& coverage, const Terminal& terminal);

}  // namespace gpufault
