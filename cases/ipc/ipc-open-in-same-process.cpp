// With zero workers, a data loader runs the worker's code itself, and opens its own handle.
#include "harness/probe/case.h"
#include "harness/probe/worker_process.h"

const Case kCase{
    .summary = "An IPC handle is opened in the process that exported it",
    .fix = "Open a handle only in another process; within one, use the pointer",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kIpc, Need::kTwoContexts}},
    .expect = {.errors = {cudaErrorDeviceUninitialized}},
    .evidence = {Evidence::kReported,
                 "ROCm/hip-tests on NVIDIA, device/hipIpcOpenMemHandle.cc; openucx/ucx#11603"},
};

void run(Trial& trial) {
  const auto consume = [&](const std::string& message) {
    const auto handle = from_bytes<cudaIpcMemHandle_t>(message);
    void* shared = nullptr;
    if (TRIGGER(cudaIpcOpenMemHandle(&shared, handle, cudaIpcMemLazyEnablePeerAccess)) !=
        cudaSuccess)
      return;
    int value = 0;
    THEN(cudaMemcpy(&value, shared, sizeof value, cudaMemcpyDeviceToHost));
    THEN(cudaIpcCloseMemHandle(shared));
    check_data(value == 42, "the shared value");
  };
  WorkerProcess worker(consume);  // forked before CUDA starts
  const DeviceArray<int> tensor(1, 42);
  cudaIpcMemHandle_t handle{};
  SETUP(cudaIpcGetMemHandle(&handle, tensor.get()));

  if (trial.fixed()) {
    worker.run(bytes_of(handle));
  } else {
    consume(std::string(bytes_of(handle)));
  }
}
