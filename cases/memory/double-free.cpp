// An object that owns a buffer is copied, and both copies free it.
#include <utility>

#include "harness/probe/case.h"

const Case kCase{
    .summary = "A buffer is freed twice",
    .fix = "Give each buffer one owner, and null the pointer when it moves",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, memory/hipFree.cc"},
};

void run(Trial& trial) {
  void* original = nullptr;
  SETUP(cudaMalloc(&original, 1024));
  void* copy = trial.fixed() ? std::exchange(original, nullptr) : original;

  SETUP(cudaFree(copy));
  TRIGGER(cudaFree(original));
}
