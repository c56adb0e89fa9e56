// The last batch happens to be empty. A copy of no bytes succeeds, but a registration does not.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaHostRegister is given a size of zero",
    .fix = "Skip pinning for an empty batch",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, memory/hipHostRegister.cc"},
};

void run(Trial& trial) {
  const DeviceArray<char> on_device(4096);
  std::vector<char> batch(4096);
  constexpr std::size_t kBytesLeft = 0;
  if (trial.fixed()) {
    TRIGGER(cudaMemcpy(on_device.get(), batch.data(), kBytesLeft, cudaMemcpyHostToDevice));
  } else {
    TRIGGER(cudaHostRegister(batch.data(), kBytesLeft, cudaHostRegisterDefault));
  }
}
