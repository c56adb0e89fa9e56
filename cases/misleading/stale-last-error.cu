// An allocation fails, and the program copes. But the error stays in the last-error slot until it
// is read, so the check after the next launch reports "out of memory" of a kernel that ran.
#include "harness/probe/case.h"
#include "kernels/fill.cuh"

const Case kCase{
    .summary = "An error that was handled earlier is reported by a good launch's check",
    .fix = "Call cudaGetLastError to clear each error that you handle",
    .expect = {.errors = {cudaErrorMemoryAllocation}},
    .evidence = {Evidence::kReported, "ggml-org/llama.cpp#7376"},
};

void run(Trial& trial) {
  const DeviceArray<int> fallback(256);
  void* wished_for = nullptr;
  require(UNCHECKED(cudaMalloc(&wished_for, std::size_t{1} << 50U)) != cudaSuccess,
          "a petabyte cannot be allocated");
  if (trial.fixed()) UNCHECKED(cudaGetLastError());

  TRIGGER(fill<<<1, 256, 0, trial.stream()>>>(fallback.get(), 256, 42));
  check_data(fallback.read().back() == 42, "the kernel's work");
}
