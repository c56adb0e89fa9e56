// Two streams each begin a capture, and then one waits for the other. An edge cannot run between
// two graphs.
#include <optional>

#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capturing stream waits for an event from another capture",
    .fix = "Begin one capture, and let the second stream join it through the event",
    .expect = {.errors = {cudaErrorStreamCaptureMerge}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureMerge"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  const OwnedStream second;
  const OwnedEvent ready;
  const Capture first_capture(trial.stream(), cudaStreamCaptureModeRelaxed);
  std::optional<Capture> second_capture;
  if (!trial.fixed()) second_capture.emplace(second, cudaStreamCaptureModeRelaxed);

  SETUP(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), trial.stream()));
  SETUP(cudaEventRecord(ready, trial.stream()));
  TRIGGER(cudaStreamWaitEvent(second, ready));
}
