#pragma once

#include "harness/probe/marker.h"

// Counts into the caller's counter, or into a local variable if it has none. The choice is made at
// run time: nvcc turns an atomic on what it knows to be local into a trap.
// sm_90: count_somewhere keeps ATOM\.E\.ADD
static __global__ void count_somewhere(int* optional_counter, int* result,
                                       gpufault::probe::Marker marker) {
  int own_counter = 0;
  int* counter = optional_counter != nullptr ? optional_counter : &own_counter;
  mark_fault(marker);
  atomicAdd(counter, 1);
  *result = *counter;
}
