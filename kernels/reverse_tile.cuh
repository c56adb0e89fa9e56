#pragma once

#include "harness/probe/marker.h"

// Reverses `count` values by way of dynamic shared memory, which must hold them all.
// sm_90: reverse_tile keeps STS
static __global__ void reverse_tile(int* values, unsigned count, gpufault::probe::Marker marker) {
  extern __shared__ int tile[];
  mark_fault(marker);
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x) {
    tile[count - 1 - index] = values[index];
  }
  __syncthreads();
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x)
    values[index] = tile[index];
}
