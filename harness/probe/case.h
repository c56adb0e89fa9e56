// The one header that a case includes. A case defines `kCase` and `run`; the probe owns main().
#pragma once

#include "harness/probe/declaration.h"   // IWYU pragma: export
#include "harness/probe/device_array.h"  // IWYU pragma: export
#include "harness/probe/trial.h"         // IWYU pragma: export

// Cases are read by students, and shown on slides, so they go without qualifiers.
using namespace gpufault;         // NOLINT(google-global-names-in-headers)
using namespace gpufault::probe;  // NOLINT(google-global-names-in-headers)

extern const Case kCase;
void run(Trial& trial);
