// A graph that allocates owns those addresses, so there can be no second copy of it. This is a way
// to meet "operation not supported" on an ordinary Linux GPU.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A graph with a memory allocation node is cloned",
    .fix = "Allocate before the capture, and let the graph only use the memory",
    .needs = {.features = {Need::kMemoryPools}},
    .expect = {.errors = {cudaErrorNotSupported}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, graph/hipGraphAddMemAllocNode.cc"},
};

void run(Trial& trial) {
  const DeviceArray<char> allocated_before(64);
  void* scratch = allocated_before.get();
  Capture capture(trial.stream());
  if (!trial.fixed()) SETUP(cudaMallocAsync(&scratch, 64, trial.stream()));
  SETUP(cudaMemsetAsync(scratch, 0, 64, trial.stream()));
  if (!trial.fixed()) SETUP(cudaFreeAsync(scratch, trial.stream()));
  SETUP(cudaStreamEndCapture(trial.stream(), &capture.graph));

  cudaGraph_t clone = nullptr;
  if (TRIGGER(cudaGraphClone(&clone, capture.graph)) == cudaSuccess) THEN(cudaGraphDestroy(clone));
}
