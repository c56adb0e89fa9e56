// On a GPU that drives a display, the driver ends any kernel that runs for more than a few seconds.
#include "harness/probe/case.h"
#include "kernels/keep_busy.cuh"

const Case kCase{
    .summary = "A kernel runs for 20 s on a GPU with a watchdog",
    .fix = "Split the work into short launches, or use a GPU with no display",
    .hazard = Hazard::kDisruptive,
    .needs = {.features = {Need::kWatchdog}},
    .expect = {.errors = {cudaErrorLaunchTimeout}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorLaunchTimeout"},
};

void run(Trial& trial) {
  const unsigned long long slice_ns = trial.fixed() ? 10'000'000 : 20'000'000'000;
  TRIGGER(keep_busy<<<1, 1, 0, trial.stream()>>>(slice_ns, trial.marker()));
  trial.observe();
}
