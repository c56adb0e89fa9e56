// The allocation forgot sizeof, and the copy did not. A kernel would overrun in silence; the
// driver, which knows each allocation's size, may refuse.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "A copy reads more than its device allocation holds",
    .fix = "Work out the size in bytes once, and use it for both calls",
    .evidence = {Evidence::kUnknown, "cudaMemcpy lists 1, and no report from hardware was found"},
};

void run(Trial& trial) {
  std::vector<int> on_host(1024);
  const std::size_t bytes = on_host.size() * sizeof(int);
  const DeviceArray<char> on_device(trial.fixed() ? bytes : on_host.size());
  TRIGGER(cudaMemcpy(on_host.data(), on_device.get(), bytes, cudaMemcpyDeviceToHost));
}
