// A program that has never used streams tries graphs. The legacy default stream cannot be captured.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "A capture is begun on the legacy default stream",
    .fix = "Create a stream, and queue the work there",
    .expect = {.errors = {cudaErrorStreamCaptureUnsupported}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, graph/hipStreamBeginCapture.cc"},
};

void run(Trial& trial) {
  cudaStream_t stream = trial.fixed() ? trial.stream() : nullptr;
  if (TRIGGER(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)) != cudaSuccess) return;
  cudaGraph_t graph = nullptr;
  THEN(cudaStreamEndCapture(stream, &graph));
  THEN(cudaGraphDestroy(graph));
}
