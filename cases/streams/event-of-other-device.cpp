// An event belongs to the device that was current when it was made. Any stream may wait for it, but
// only that device's may record it.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "An event is recorded in a stream of another device",
    .fix = "Create the event while the stream's device is current",
    .needs = {.gpus = 2},
    .expect = {.errors = {cudaErrorInvalidResourceHandle, cudaErrorInvalidValue}},
    .evidence =
        {Evidence::kDocumented,
         "cuda_runtime_api.h, cudaEventRecord: both must be of one context; it lists both codes"},
};

void run(Trial& trial) {
  SETUP(cudaSetDevice(trial.fixed() ? 0 : 1));
  const OwnedEvent done;
  SETUP(cudaSetDevice(0));
  TRIGGER(cudaEventRecord(done, trial.stream()));
}
