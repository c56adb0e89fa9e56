// An index that was never checked sends a store far outside any allocation. The launch succeeds:
// it only queues the kernel.
#include <algorithm>

#include "harness/probe/case.h"
#include "harness/probe/unmapped.h"
#include "kernels/store_at.cuh"

const Case kCase{
    .summary = "A kernel stores far outside any allocation",
    .fix = "Bring the index within the array before the kernel uses it",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorIllegalAddress}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorIllegalAddress"},
};

void run(Trial& trial) {
  constexpr std::ptrdiff_t kSize = 256;
  const DeviceArray<int> table(kSize);
  std::ptrdiff_t index = wild_index(table.get());
  if (trial.fixed()) index = std::clamp<std::ptrdiff_t>(index, 0, kSize - 1);

  TRIGGER(store_at<<<1, 1, 0, trial.stream()>>>(table.get(), index, 42, trial.marker()));
  if (trial.observe() && trial.fixed()) check_data(table.read()[index] == 42, "the stored value");
}
