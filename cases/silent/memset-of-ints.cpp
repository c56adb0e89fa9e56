// cudaMemset takes an int, but sets bytes. Asked for ones, it makes every int 16843009.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaMemset is used to set ints to 1",
    .fix = "Fill with a kernel, or copy from the host, for any value whose bytes differ",
    .expect = {.stage = Stage::kNever},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaMemset"},
};

void run(Trial& trial) {
  const DeviceArray<int> weights(64);
  const std::vector<int> ones(weights.size(), 1);
  if (trial.fixed()) {
    TRIGGER(cudaMemcpy(weights.get(), ones.data(), weights.bytes(), cudaMemcpyHostToDevice));
  } else {
    TRIGGER(cudaMemset(weights.get(), 1, weights.bytes()));
  }
  if (trial.observe()) check_data(weights.read() == ones, "the weights");
}
