// A pinned vector grows, which moves its data. The pointer that it now holds was never registered.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaHostUnregister is given memory that is not registered",
    .fix = "Unregister the very pointer that was registered, before the buffer can move",
    .expect = {.errors = {cudaErrorHostMemoryNotRegistered}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorHostMemoryNotRegistered"},
};

void run(Trial& trial) {
  std::vector<char> before(65536);
  std::vector<char> grown(4 * before.size());
  SETUP(cudaHostRegister(before.data(), before.size(), cudaHostRegisterDefault));

  if (TRIGGER(cudaHostUnregister(trial.fixed() ? before.data() : grown.data())) != cudaSuccess) {
    UNCHECKED(cudaHostUnregister(before.data()));
  }
}
