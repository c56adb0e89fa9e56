// A data loader pins each batch to speed up its upload, but this batch is already on the GPU.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaHostRegister is given a cudaMalloc pointer",
    .fix = "Keep the data on the host until it is pinned, then upload it",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "github.com/openucx/ucx/issues/4393"},
};

void run(Trial& trial) {
  std::vector<float> on_host(4096, 1.0F);
  const DeviceArray<float> on_device(on_host);
  float* batch = trial.fixed() ? on_host.data() : on_device.get();

  if (TRIGGER(cudaHostRegister(batch, on_device.bytes(), cudaHostRegisterDefault)) == cudaSuccess) {
    THEN(cudaHostUnregister(batch));
  }
}
