// One call in the captured region was left on the default stream. That stream takes turns with
// every blocking stream, and so would have to wait for the capture.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "Work goes to the legacy default stream while a blocking stream captures",
    .fix = "Queue all of the region's work in the capturing stream",
    .expect = {.errors = {cudaErrorStreamCaptureImplicit}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureImplicit"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  const Capture capture(trial.stream());
  cudaStream_t stream = trial.fixed() ? trial.stream() : nullptr;
  TRIGGER(cudaMemsetAsync(buffer.get(), 0, buffer.bytes(), stream));
}
