// The host's table of coefficients has grown, and the __constant__ array has not.
#include "harness/probe/case.h"
#include "kernels/coefficients.cuh"

const Case kCase{
    .summary = "cudaMemcpyToSymbol copies more than the variable holds",
    .fix = "Size the host's table by the same constant as the device's",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kDocumented,
                 "cuda_runtime_api.h, cudaMemcpyToSymbol; driver_types.h, cudaErrorInvalidValue"},
};

void run(Trial& trial) {
  const std::vector<int> values(trial.fixed() ? kCoefficients : 4 * kCoefficients, 1);
  const DeviceArray<int> sum(1);

  TRIGGER(cudaMemcpyToSymbol(coefficients, values.data(), values.size() * sizeof(int)));
  THEN(sum_coefficients<<<1, 1, 0, trial.stream()>>>(sum.get()));
  if (trial.observe()) check_data(sum.read()[0] == kCoefficients, "the coefficients' sum");
}
