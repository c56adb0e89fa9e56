// A slice of a pinned buffer is done with. A registration can only be undone whole, by its first
// byte.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaHostUnregister is given a pointer inside a registered range",
    .fix = "Unregister the range once, by its start, when every slice is done with",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "NVIDIA/cuda-python, cuda_bindings/tests/test_cudart.py"},
};

void run(Trial& trial) {
  std::vector<char> buffer(65536);
  SETUP(cudaHostRegister(buffer.data(), buffer.size(), cudaHostRegisterDefault));
  char* slice = buffer.data() + (buffer.size() / 2);

  if (TRIGGER(cudaHostUnregister(trial.fixed() ? buffer.data() : slice)) != cudaSuccess) {
    UNCHECKED(cudaHostUnregister(buffer.data()));
  }
}
