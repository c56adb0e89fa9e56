#pragma once

#include "harness/probe/marker.h"

// sm_90: divide_or_trap keeps BPT.TRAP
static __global__ void divide_or_trap(int* value, int divisor, gpufault::probe::Marker marker) {
  mark_fault(marker);
  if (divisor == 0) __trap();
  *value /= divisor;
}
