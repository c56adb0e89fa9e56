// A data loader hands a GPU tensor to a worker process, on a platform without CUDA IPC. PyTorch's
// DataLoader met this on Windows, as "cuda runtime error (801)".
#include "harness/probe/case.h"
#include "harness/probe/worker_process.h"

const Case kCase{
    .summary = "Device memory is exported to another process on a platform without IPC",
    .fix = "Pass the data through host memory",
    .needs = {.features = {Need::kNoIpc}},
    .expect = {.errors = {cudaErrorNotSupported}},
    .evidence = {Evidence::kReported, "pytorch/pytorch#36037"},
};

void run(Trial& trial) {
  const DeviceArray<int> tensor(1, 42);
  WorkerProcess worker([](const std::string& message) {
    check_data(from_bytes<int>(message) == 42, "the value that the worker got");
  });
  if (trial.fixed()) {
    int on_host = 0;
    TRIGGER(cudaMemcpy(&on_host, tensor.get(), sizeof on_host, cudaMemcpyDeviceToHost));
    worker.run(bytes_of(on_host));
  } else {
    cudaIpcMemHandle_t handle{};
    TRIGGER(cudaIpcGetMemHandle(&handle, tensor.get()));
  }
}
