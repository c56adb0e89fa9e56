// The whole data set is to go on the GPU at once. The request can never be met, so it takes nothing
// from other users, and the context survives it.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaMalloc is asked for far more than the GPU has",
    .fix = "Work through the data in chunks that fit",
    .expect = {.errors = {cudaErrorMemoryAllocation}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorMemoryAllocation"},
};

void run(Trial& trial) {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  SETUP(cudaMemGetInfo(&free_bytes, &total_bytes));
  const std::size_t data_set_bytes = 1000 * total_bytes;
  constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;

  void* buffer = nullptr;
  TRIGGER(cudaMalloc(&buffer, trial.fixed() ? kChunkBytes : data_set_bytes));
  THEN(cudaFree(buffer));
}
