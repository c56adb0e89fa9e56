#pragma once

#include "harness/probe/marker.h"

inline constexpr int kBins = 256;

// A thread's private histogram takes one value. The assembler would keep a smaller array, or one
// read at a fixed index, in registers, where nothing can overrun.
// sm_90: count_in_bin keeps STL
static __global__ void count_in_bin(int bin, int bin_to_read, int* count_read,
                                    gpufault::probe::Marker marker) {
  int counts[kBins] = {};
  mark_fault(marker);
  ++counts[bin];
  *count_read = counts[bin_to_read];
}
