// Before CUDA 5 a symbol could be named by a string, and old tutorials still do so. It compiles.
#include <array>

#include "harness/probe/case.h"
#include "kernels/coefficients.cuh"

const Case kCase{
    .summary = "cudaMemcpyToSymbol is given a variable's name as a string",
    .fix = "Pass the variable itself",
    .expect = {.errors = {cudaErrorInvalidSymbol}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorInvalidSymbol"},
};

void run(Trial& trial) {
  const std::array<int, kCoefficients> values{1, 2, 3, 4};
  const DeviceArray<int> sum(1);
  const void* symbol = trial.fixed() ? static_cast<const void*>(coefficients) : "coefficients";

  if (TRIGGER(cudaMemcpyToSymbol(symbol, values.data(), sizeof values)) != cudaSuccess) return;
  THEN(sum_coefficients<<<1, 1, 0, trial.stream()>>>(sum.get()));
  if (trial.observe()) check_data(sum.read()[0] == 10, "the coefficients' sum");
}
