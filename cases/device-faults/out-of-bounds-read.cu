// A search returns garbage when it finds nothing, and its result is used as an index. Only reading
// changes nothing, yet it kills the context as surely as a write.
#include "harness/probe/case.h"
#include "harness/probe/unmapped.h"
#include "kernels/load_at.cuh"

const Case kCase{
    .summary = "A kernel loads from far outside any allocation",
    .fix = "Check the search's result, and use a default entry when it found nothing",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorIllegalAddress}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorIllegalAddress"},
};

void run(Trial& trial) {
  const DeviceArray<int> table(256, 7);
  const DeviceArray<int> result(1);
  const std::ptrdiff_t found = trial.fixed() ? 0 : wild_index(table.get());

  TRIGGER(load_at<<<1, 1, 0, trial.stream()>>>(table.get(), found, result.get(), trial.marker()));
  if (trial.observe()) check_data(result.read()[0] == 7, "the loaded value");
}
