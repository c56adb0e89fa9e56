// A queue exports its tensors in the background, and by then the producer has freed this one.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaIpcGetMemHandle is given memory that has been freed",
    .fix = "Keep a buffer alive until every consumer is done with it",
    .needs = {.features = {Need::kIpc}},
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, device/hipIpcGetMemHandle.cc"},
};

void run(Trial& trial) {
  void* buffer = nullptr;
  SETUP(cudaMalloc(&buffer, 1024));
  if (!trial.fixed()) SETUP(cudaFree(buffer));

  cudaIpcMemHandle_t handle{};
  TRIGGER(cudaIpcGetMemHandle(&handle, buffer));
  if (trial.fixed()) THEN(cudaFree(buffer));
}
