// Events from a framework's pool are made for ordering streams, and keep no time.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "Elapsed time is asked of an event made with cudaEventDisableTiming",
    .fix = "Create events for timing with the default flags",
    .expect = {.errors = {cudaErrorInvalidResourceHandle}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaEventElapsedTime"},
};

void run(Trial& trial) {
  const unsigned flags = trial.fixed() ? cudaEventDefault : cudaEventDisableTiming;
  const OwnedEvent start(flags);
  const OwnedEvent stop(flags);
  SETUP(cudaEventRecord(start, trial.stream()));
  SETUP(cudaEventRecord(stop, trial.stream()));
  SETUP(cudaEventSynchronize(stop));

  float milliseconds = 0;
  TRIGGER(cudaEventElapsedTime(&milliseconds, start, stop));
}
