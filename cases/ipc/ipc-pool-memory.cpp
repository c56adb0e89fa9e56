// The allocator was switched to cudaMallocAsync for speed. Its pools have an IPC scheme of their
// own, and the ordinary one refuses them.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaIpcGetMemHandle is given memory from cudaMallocAsync",
    .fix = "Allocate buffers that are to be shared with cudaMalloc",
    .needs = {.features = {Need::kIpc, Need::kMemoryPools}},
    .expect = {.errors = {cudaErrorInvalidValue, cudaErrorNotSupported}},
    .evidence = {Evidence::kReported,
                 "chelsea0x3b/cudarc#521, where the buffer's kind is inferred"},
};

void run(Trial& trial) {
  void* buffer = nullptr;
  if (trial.fixed()) {
    SETUP(cudaMalloc(&buffer, 1024));
  } else {
    SETUP(cudaMallocAsync(&buffer, 1024, trial.stream()));
  }
  SETUP(cudaStreamSynchronize(trial.stream()));

  cudaIpcMemHandle_t handle{};
  TRIGGER(cudaIpcGetMemHandle(&handle, buffer));
  UNCHECKED(cudaFree(buffer));
}
