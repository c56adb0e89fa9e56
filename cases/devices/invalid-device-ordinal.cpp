// Devices are numbered from 0, so the count is one past the last.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaSetDevice is given the device count as an ordinal",
    .fix = "Use ordinals from 0 to count - 1",
    .expect = {.errors = {cudaErrorInvalidDevice}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaSetDevice"},
};

void run(Trial& trial) {
  int count = 0;
  SETUP(cudaGetDeviceCount(&count));
  const int last_device = trial.fixed() ? count - 1 : count;
  TRIGGER(cudaSetDevice(last_device));
}
