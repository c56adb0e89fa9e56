// A pointer is advanced through its buffer, and then freed.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaFree is given a pointer into the middle of an allocation",
    .fix = "Keep the pointer that cudaMalloc returned, and advance a copy",
    .evidence = {Evidence::kUnknown,
                 "cudaFree lists only 1, and no report from hardware was found"},
};

void run(Trial& trial) {
  void* buffer = nullptr;
  SETUP(cudaMalloc(&buffer, 1024));
  char* cursor = static_cast<char*>(buffer) + 512;
  TRIGGER(cudaFree(trial.fixed() ? buffer : cursor));
}
