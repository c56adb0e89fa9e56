// A kernel is given a buffer that has been freed. A large buffer's pages are probably unmapped, and
// a small one's probably not; nothing promises either.
#include "harness/probe/case.h"
#include "kernels/store_at.cuh"

const Case kCase{
    .summary = "A kernel stores into a large buffer after cudaFree",
    .fix = "Free a buffer only after its last launch",
    .hazard = Hazard::kContext,
    .expect = {.stage = Stage::kLater},
    .evidence = {Evidence::kUnknown, "no source says whether freed memory stays mapped"},
};

void run(Trial& trial) {
  constexpr std::size_t kBytes = std::size_t{8} << 20U;
  int* buffer = nullptr;
  SETUP(cudaMalloc(&buffer, kBytes));
  if (!trial.fixed()) SETUP(cudaFree(buffer));

  TRIGGER(store_at<<<1, 1, 0, trial.stream()>>>(buffer, 0, 42, trial.marker()));
  if (trial.observe() && trial.fixed()) THEN(cudaFree(buffer));
}
