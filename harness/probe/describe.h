#pragma once

#include <string>

#include "harness/probe/declaration.h"

namespace gpufault::probe {

// The declaration as JSON, for the catalogue. Makes no CUDA call.
std::string describe(const Case& declaration);

}  // namespace gpufault::probe
