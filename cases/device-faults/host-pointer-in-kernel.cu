// The kernel is given the host's copy of the data. With HMM or ATS that is legal, so the same
// program works on one machine and faults on the next.
#include "harness/probe/case.h"
#include "kernels/store_at.cuh"

const Case kCase{
    .summary = "A kernel is given a pointer to ordinary host memory",
    .fix = "Copy the data to the device, and pass the device's pointer",
    .hazard = Hazard::kContext,
    .needs = {.features = {Need::kNoPageableAccess}},
    .expect = {.errors = {cudaErrorIllegalAddress}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kDocumented,
                 "CUDA Programming Guide, unified and system memory; driver_types.h, "
                 "cudaErrorIllegalAddress"},
};

void run(Trial& trial) {
  std::vector<int> on_host(256);
  const DeviceArray<int> on_device(on_host);
  int* data = trial.fixed() ? on_device.get() : on_host.data();

  TRIGGER(store_at<<<1, 1, 0, trial.stream()>>>(data, 0, 42, trial.marker()));
  if (trial.observe()) check_data(on_device.read()[0] == 42, "the stored value");
}
