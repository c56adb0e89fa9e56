// The third launch parameter counts bytes. Given the count of elements, the kernel gets a quarter
// of the shared memory that it uses.
#include <numeric>

#include "harness/probe/case.h"
#include "kernels/reverse_tile.cuh"

const Case kCase{
    .summary = "A kernel runs past the dynamic shared memory that its launch asked for",
    .fix = "Pass the size of the shared array in bytes",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorIllegalAddress, cudaErrorLaunchFailure},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kReported,
                 "kokkos/kokkos#2047 (700); driver_types.h, cudaErrorLaunchFailure (719)"},
};

void run(Trial& trial) {
  constexpr unsigned kCount = 8192;
  std::vector<int> host_values(kCount);
  std::iota(host_values.begin(), host_values.end(), 1);
  const DeviceArray<int> values(host_values);
  const std::size_t shared_bytes = trial.fixed() ? values.bytes() : kCount;

  TRIGGER(
      reverse_tile<<<1, 64, shared_bytes, trial.stream()>>>(values.get(), kCount, trial.marker()));
  if (trial.observe()) check_data(values.read().back() == 1, "the reversed tile");
}
