#pragma once

#include <cassert>

#include "harness/probe/marker.h"

// Looks up a value for each token, a thread per token.
// sm_90: embedding keeps CALL.ABS
static __global__ void embedding(const float* table, int vocabulary, const int* tokens, float* out,
                                 gpufault::probe::Marker marker) {
  const int token = tokens[threadIdx.x];
  mark_fault(marker);
  assert(token < vocabulary);
  out[threadIdx.x] = table[token];
}
