// An optional counter defaults to a local variable. Atomics work only on global and shared memory.
#include "harness/probe/case.h"
#include "kernels/count_somewhere.cuh"

const Case kCase{
    .summary = "A kernel makes an atomic on a thread's local variable",
    .fix = "Give the kernel a counter in global memory",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorInvalidAddressSpace},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kDocumented,
                 "driver_types.h, cudaErrorInvalidAddressSpace; seen in EnzymeAD/Enzyme.jl#428"},
};

void run(Trial& trial) {
  const DeviceArray<int> counter(1);
  const DeviceArray<int> result(1);
  int* optional_counter = trial.fixed() ? counter.get() : nullptr;

  TRIGGER(
      count_somewhere<<<1, 1, 0, trial.stream()>>>(optional_counter, result.get(), trial.marker()));
  if (trial.observe()) check_data(result.read()[0] == 1, "the count");
}
