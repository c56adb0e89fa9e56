// What `doctor` answers.
#pragma once

#include <string>
#include <vector>

#include "harness/doctor/problems.h"
#include "harness/report/terminal.h"

namespace gpufault {

struct Checkup {
  Examination facts;
  std::vector<Problem> problems;
};

std::string to_json(const Checkup& checkup);
std::string format_checkup(const Checkup& checkup, const Terminal& terminal);

}  // namespace gpufault
