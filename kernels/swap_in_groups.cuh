#pragma once

#include "harness/probe/marker.h"

// Neighbours swap values, in groups of 8 lanes that synchronise under their own masks. A group's
// mask starts `mask_step` bits after the one before.
// sm_90: swap_in_groups keeps WARPSYNC(\.EXCLUSIVE)? R
static __global__ void swap_in_groups(int* values, unsigned mask_step,
                                      gpufault::probe::Marker marker) {
  const unsigned mask = 0xffU << (threadIdx.x / 8 * mask_step);
  const int value = values[threadIdx.x];
  mark_fault(marker);
  __syncwarp(mask);
  values[threadIdx.x ^ 1U] = value;
}
