#pragma once

#include "harness/probe/marker.h"

// sm_90: count_event keeps (RED|ATOM).*64
static __global__ void count_event(unsigned long long* counter, gpufault::probe::Marker marker) {
  mark_fault(marker);
  atomicAdd(counter, 1ULL);
}
