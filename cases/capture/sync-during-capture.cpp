// Captured work is only written down, so there is nothing to wait for. Reading a result on the
// host, as tensor.item() does, waits.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capturing stream is synchronized",
    .fix = "Move every wait out of the captured region",
    .expect = {.errors = {cudaErrorStreamCaptureUnsupported}},
    .evidence = {Evidence::kReported, "cupy/cupy, tests/cupy_tests/cuda_tests/test_graph.py"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  Capture capture(trial.stream());
  SETUP(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), trial.stream()));
  if (trial.fixed()) SETUP(cudaStreamEndCapture(trial.stream(), &capture.graph));
  TRIGGER(cudaStreamSynchronize(trial.stream()));
}
