#pragma once

#include "harness/probe/marker.h"

// Passes a double through dynamic shared memory, at an offset that the host has worked out.
// sm_90: stash_in_shared keeps STS.64
static __global__ void stash_in_shared(unsigned byte_offset, double value, double* result,
                                       gpufault::probe::Marker marker) {
  extern __shared__ __align__(8) char arena[];
  volatile auto* slot = reinterpret_cast<double*>(arena + byte_offset);
  mark_fault(marker);
  *slot = value;
  *result = *slot;
}
