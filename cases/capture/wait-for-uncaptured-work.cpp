// The captured step waits for an upload that is not part of the capture. A replay could not wait
// for it again.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capturing stream waits for an event recorded outside the capture",
    .fix = "Wait for outside work before the capture begins, and before each replay",
    .expect = {.errors = {cudaErrorStreamCaptureIsolation}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureIsolation"},
};

void run(Trial& trial) {
  const OwnedStream uploads;
  const OwnedEvent uploaded;
  const StreamHold upload(uploads);
  SETUP(cudaEventRecord(uploaded, uploads));

  if (trial.fixed()) TRIGGER(cudaStreamWaitEvent(trial.stream(), uploaded));
  const Capture capture(trial.stream());
  if (!trial.fixed()) TRIGGER(cudaStreamWaitEvent(trial.stream(), uploaded));
}
