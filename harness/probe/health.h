// Whether the GPU works before a trial, and whether the context still does after it.
#pragma once

#include <driver_types.h>

#include "harness/wire/settings.h"

namespace gpufault::probe {

// Each of these two stops the trial as busy or unhealthy if it fails. The first gives a stream.
cudaStream_t create_context(Schedule schedule);
void prove_kernels_run(cudaStream_t stream);

// Puts the answer in the trace. `had_context` tells a lost context from one that never was.
void check_context(bool had_context);

}  // namespace gpufault::probe
