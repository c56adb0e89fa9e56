// A second stream has joined the capture, and the last work was queued there. Only the stream that
// began a capture can end it.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capture is ended on a stream that did not begin it",
    .fix = "End the capture on the stream that began it",
    .expect = {.errors = {cudaErrorStreamCaptureUnmatched}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureUnmatched"},
};

void run(Trial& trial) {
  const OwnedStream side;
  const OwnedEvent fork;
  Capture capture(trial.stream());
  SETUP(cudaEventRecord(fork, trial.stream()));
  SETUP(cudaStreamWaitEvent(side, fork));
  TRIGGER(cudaStreamEndCapture(trial.fixed() ? trial.stream() : side, &capture.graph));
}
