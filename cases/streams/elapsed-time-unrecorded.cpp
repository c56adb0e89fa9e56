// An early return skips the second record. Waiting for the event still succeeds, since one that was
// never recorded counts as complete.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "Elapsed time is asked of an event that was never recorded",
    .fix = "Record both events on every path",
    .expect = {.errors = {cudaErrorInvalidResourceHandle}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaEventElapsedTime"},
};

void run(Trial& trial) {
  const OwnedEvent start;
  const OwnedEvent stop;
  SETUP(cudaEventRecord(start, trial.stream()));
  if (trial.fixed()) SETUP(cudaEventRecord(stop, trial.stream()));
  SETUP(cudaEventSynchronize(start));
  SETUP(cudaEventSynchronize(stop));

  float milliseconds = 0;
  TRIGGER(cudaEventElapsedTime(&milliseconds, start, stop));
}
