// A container is started without the GPU's libraries. The error speaks of an old driver, though
// there is none: only cudaDriverGetVersion, which gives 0, tells the two apart.
#include "harness/probe/case.h"
#include "harness/probe/driver_swap.h"

const Case kCase{
    .summary = "The runtime finds no driver library",
    .fix = "Install the driver, or give the container the host's libcuda.so.1",
    .startup = Startup::kCold,
    .needs = {.gpus = 0},
    .expect = {.errors = {cudaErrorInsufficientDriver}},
    .evidence = {Evidence::kReported, "NVIDIA's runtimes 9.2 to 13.2, run without a driver"},
};

void run(Trial& trial) {
  if (!trial.fixed()) restart_with(DriverLibrary::kMissing);
  int count = 0;
  TRIGGER(cudaGetDeviceCount(&count));
}
