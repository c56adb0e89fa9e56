// A workspace is allocated on first use, and the first use is inside the capture. cudaMalloc takes
// no stream, yet a capture forbids it, since a replay would not repeat it.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "cudaMalloc is called while a stream is capturing",
    .fix = "Run the work once before capturing it, so that everything is allocated",
    .expect = {.errors = {cudaErrorStreamCaptureUnsupported}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, graph/hipStreamBeginCapture.cc"},
};

void run(Trial& trial) {
  void* workspace = nullptr;
  const auto step = [&] {
    if (workspace == nullptr && TRIGGER(cudaMalloc(&workspace, 64)) != cudaSuccess) return;
    THEN(cudaMemsetAsync(workspace, 0, 64, trial.stream()));
  };
  if (trial.fixed()) step();
  const Capture capture(trial.stream());
  step();
}
