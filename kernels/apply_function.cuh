#pragma once

#include "harness/probe/marker.h"

using Activation = int (*)(int);

static __device__ int rectify(int value) { return value > 0 ? value : 0; }

// Only device code can take a device function's address.
static __device__ Activation rectify_on_device = rectify;

// sm_90: apply_function keeps CALL
static __global__ void apply_function(Activation function, int* value,
                                      gpufault::probe::Marker marker) {
  mark_fault(marker);
  *value = function(*value);
}
