#pragma once

#include "harness/model/run_result.h"

namespace gpufault {

// Removes the host name, GPU UUIDs and absolute paths, from free text too.
void anonymize(RunResult& run);

}  // namespace gpufault
