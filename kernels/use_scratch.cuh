#pragma once

#include <cstdlib>

#include "harness/probe/marker.h"

// Passes a value through scratch memory from the device heap, without checking that it got any.
// sm_90: use_scratch keeps ST
static __global__ void use_scratch(std::size_t bytes, int value, int* result,
                                   gpufault::probe::Marker marker) {
  void* memory = malloc(bytes);
  volatile int* scratch = static_cast<int*>(memory);
  mark_fault(marker);
  *scratch = value;
  *result = *scratch;
  free(memory);
}
