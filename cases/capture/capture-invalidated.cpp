// A forbidden call inside the capture is refused, and nobody looks. The capture is spoilt from then
// on, and the error that the program does see is far from its cause.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capture is ended after an earlier, unchecked call spoilt it",
    .fix = "Check every call in the captured region; the first failure is the cause",
    .expect = {.errors = {cudaErrorStreamCaptureInvalidated}},
    .evidence = {Evidence::kReported, "cupy/cupy, tests/cupy_tests/cuda_tests/test_graph.py"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  Capture capture(trial.stream());
  SETUP(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), trial.stream()));
  if (!trial.fixed()) UNCHECKED(cudaStreamQuery(trial.stream()));
  TRIGGER(cudaStreamEndCapture(trial.stream(), &capture.graph));
}
