#pragma once

#include <string>
#include <vector>

#include "harness/model/run_result.h"

namespace gpufault {

struct EnvironmentChange {
  std::string what;
  std::string before;
  std::string after;
};

std::vector<EnvironmentChange> environment_changes(const Environment& before,
                                                   const Environment& after);

// Without what is bound to differ between the nodes and jobs of a fleet.
Environment without_identity(Environment environment);

}  // namespace gpufault
