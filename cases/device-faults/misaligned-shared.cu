// One block of dynamic shared memory is carved into three ints and then a double.
#include "harness/probe/case.h"
#include "kernels/stash_in_shared.cuh"

const Case kCase{
    .summary = "A kernel stores a double in shared memory, after an odd number of ints",
    .fix = "Lay out shared arrays from the widest type to the narrowest",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorMisalignedAddress},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kReported, "truespar/paddock#6"},
};

void run(Trial& trial) {
  constexpr unsigned kIntBytes = 3 * sizeof(int);
  const unsigned offset = trial.fixed() ? 0 : kIntBytes;
  const DeviceArray<double> result(1);

  TRIGGER(stash_in_shared<<<1, 1, kIntBytes + sizeof(double), trial.stream()>>>(
      offset, 2.5, result.get(), trial.marker()));
  if (trial.observe()) check_data(result.read()[0] == 2.5, "the stashed value");
}
