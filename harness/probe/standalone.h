#pragma once

#include "harness/wire/trace.h"

namespace gpufault::probe {

// For a case run by hand: prints its calls, and gives the exit status of an ordinary program.
int print_trace(const wire::Trace& finished);

}  // namespace gpufault::probe
