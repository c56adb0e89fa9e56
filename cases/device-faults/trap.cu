// A library guards against bad input with __trap(). Unlike an assert it prints nothing, and the
// host learns only of an "unspecified launch failure".
#include <algorithm>

#include "harness/probe/case.h"
#include "kernels/divide_or_trap.cuh"

const Case kCase{
    .summary = "A kernel rejects its input with __trap()",
    .fix = "Check the input on the host, where a refusal costs no context",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorLaunchFailure, cudaErrorIllegalInstruction},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kReported,
                 "JuliaGPU/CUDA.jl, test/core/exceptions.jl, accepts both; ROCm/hip#233 (715)"},
};

void run(Trial& trial) {
  constexpr int kSamples = 0;
  const DeviceArray<int> total(1, 12);
  const int divisor = trial.fixed() ? std::max(kSamples, 1) : kSamples;

  TRIGGER(divide_or_trap<<<1, 1, 0, trial.stream()>>>(total.get(), divisor, trial.marker()));
  if (trial.observe()) check_data(total.read()[0] == 12, "the mean");
}
