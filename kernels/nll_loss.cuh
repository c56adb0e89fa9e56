#pragma once

#include <cassert>

#include "harness/probe/marker.h"

// The mean negative log-likelihood of a batch, a thread per sample. `loss` starts at zero.
// sm_90: nll_loss keeps CALL.ABS
static __global__ void nll_loss(const float* log_probs, const int* labels, float* loss, int batch,
                                int classes, gpufault::probe::Marker marker) {
  const int sample = static_cast<int>(threadIdx.x);
  if (sample >= batch) return;
  const int label = labels[sample];
  mark_fault(marker);
  assert(label >= 0 && label < classes);
  atomicAdd(loss, -log_probs[(sample * classes) + label] / static_cast<float>(batch));
}
