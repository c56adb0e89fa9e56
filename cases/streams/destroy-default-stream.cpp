// A class destroys its stream in its destructor, even when the caller left it at the default, 0.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaStreamDestroy is given the default stream",
    .fix = "Destroy only the streams that you created",
    .expect = {.errors = {cudaErrorInvalidResourceHandle}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, stream/hipStreamDestroy.cc"},
};

void run(Trial& trial) {
  cudaStream_t stream = nullptr;
  if (trial.fixed()) SETUP(cudaStreamCreate(&stream));
  TRIGGER(cudaStreamDestroy(stream));
}
