// Work is forked to a side stream, and never waited for. Run directly that is allowed; a graph
// needs every branch to come back.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capture ends while a forked stream has not been joined",
    .fix = "Record an event in the side stream, and make the first stream wait for it",
    .expect = {.errors = {cudaErrorStreamCaptureUnjoined}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureUnjoined"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  const OwnedStream side;
  const OwnedEvent fork;
  const OwnedEvent join;
  Capture capture(trial.stream());
  SETUP(cudaEventRecord(fork, trial.stream()));
  SETUP(cudaStreamWaitEvent(side, fork));
  SETUP(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), side));
  if (trial.fixed()) {
    SETUP(cudaEventRecord(join, side));
    SETUP(cudaStreamWaitEvent(trial.stream(), join));
  }
  TRIGGER(cudaStreamEndCapture(trial.stream(), &capture.graph));
}
