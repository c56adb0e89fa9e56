// The parent only asks whether there is a GPU, but that starts the driver, and a started driver
// does not survive fork(). The parent itself is unharmed.
#include "harness/probe/case.h"
#include "harness/probe/worker_process.h"

const Case kCase{
    .summary = "A child that was forked after CUDA started makes a CUDA call",
    .fix = "Fork the workers before any CUDA call, or start them with exec",
    .startup = Startup::kCold,
    .expect = {.errors = {cudaErrorInitializationError}},
    .evidence = {Evidence::kReported, "triton-lang/triton#10443; pytorch/pytorch#17357"},
};

void run(Trial& trial) {
  int count = 0;
  if (!trial.fixed()) SETUP(cudaGetDeviceCount(&count));
  WorkerProcess worker([&](const std::string&) {
    void* batch = nullptr;
    TRIGGER(cudaMalloc(&batch, 1024));
  });
  if (trial.fixed()) SETUP(cudaGetDeviceCount(&count));
  worker.run();
}
