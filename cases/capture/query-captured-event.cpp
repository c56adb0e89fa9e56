// A watchdog polls an event to see whether a step is done. Recorded in a capture, the event marks a
// place in a graph, and will never happen.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "An event that was recorded in a capture is queried",
    .fix = "Record the event after the graph's launch, outside the capture",
    .expect = {.errors = {cudaErrorCapturedEvent}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorCapturedEvent"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  const OwnedEvent step_done;
  Capture capture(trial.stream());
  SETUP(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), trial.stream()));
  if (trial.fixed()) SETUP(cudaStreamEndCapture(trial.stream(), &capture.graph));
  SETUP(cudaEventRecord(step_done, trial.stream()));
  if (trial.fixed()) SETUP(cudaStreamSynchronize(trial.stream()));
  TRIGGER(cudaEventQuery(step_done));
}
