// A task begins a capture, and a thread pool resumes the task on another thread.
#include <thread>

#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A capture is ended by a thread that did not begin it",
    .fix = "Begin and end on one thread, or capture in relaxed mode",
    .expect = {.errors = {cudaErrorStreamCaptureWrongThread}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStreamCaptureWrongThread"},
};

void run(Trial& trial) {
  Capture capture(trial.stream(),
                  trial.fixed() ? cudaStreamCaptureModeRelaxed : cudaStreamCaptureModeGlobal);
  std::thread([&] { TRIGGER(cudaStreamEndCapture(trial.stream(), &capture.graph)); }).join();
}
