// Each step is captured anew, and the executable graph is updated in place to save time. That can
// change a node's arguments, but this step has one node more.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "An executable graph is updated from a graph of another shape",
    .fix = "Instantiate again when the shape has changed",
    .expect = {.errors = {cudaErrorGraphExecUpdateFailure}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaGraphExecUpdate"},
};

void run(Trial& trial) {
  const DeviceArray<char> buffer(64);
  const auto capture_step = [&](Capture& capture, int nodes) {
    for (int node = 0; node < nodes; ++node)
      SETUP(cudaMemsetAsync(buffer.get(), node, buffer.bytes(), trial.stream()));
    SETUP(cudaStreamEndCapture(trial.stream(), &capture.graph));
  };
  Capture first(trial.stream());
  capture_step(first, 1);
  Capture second(trial.stream());
  capture_step(second, 2);
  cudaGraphExec_t executable = nullptr;
  SETUP(cudaGraphInstantiate(&executable, first.graph, 0));

  if (trial.fixed()) {
    SETUP(cudaGraphExecDestroy(executable));
    TRIGGER(cudaGraphInstantiate(&executable, second.graph, 0));
  } else {
    cudaGraphExecUpdateResultInfo why{};
    TRIGGER(cudaGraphExecUpdate(executable, second.graph, &why));
  }
  THEN(cudaGraphLaunch(executable, trial.stream()));
  if (trial.observe()) check_data(buffer.read()[0] == 1, "the second step's work");
}
