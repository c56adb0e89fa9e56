// cudaEventRecord only queues the event. It has no time until the stream gets there.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "Elapsed time is asked for before the second event has happened",
    .fix = "Call cudaEventSynchronize on the second event first",
    .expect = {.errors = {cudaErrorNotReady}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaEventElapsedTime"},
};

void run(Trial& trial) {
  const OwnedEvent start;
  const OwnedEvent stop;
  SETUP(cudaEventRecord(start, trial.stream()));
  StreamHold timed_work(trial.stream());
  SETUP(cudaEventRecord(stop, trial.stream()));
  if (trial.fixed()) {
    timed_work.release();
    SETUP(cudaEventSynchronize(stop));
  }
  float milliseconds = 0;
  TRIGGER(cudaEventElapsedTime(&milliseconds, start, stop));
}
