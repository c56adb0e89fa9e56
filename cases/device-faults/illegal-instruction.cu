// Each group's mask is shifted by the group's number, not by its first lane, so most lanes call
// __syncwarp with a mask that leaves them out. For sm_75, nvcc drops this __syncwarp.
#include <numeric>

#include "harness/probe/case.h"
#include "kernels/swap_in_groups.cuh"

const Case kCase{
    .summary = "Lanes call __syncwarp with a mask that does not name them",
    .fix = "Shift a group's mask by its first lane",
    .hazard = Hazard::kContext,
    .needs = {.features = {Need::kCapability80}},
    .expect = {.errors = {cudaErrorIllegalInstruction},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kReported, "kokkos/kokkos#1958; JuliaGPU/CUDA.jl#287"},
};

void run(Trial& trial) {
  std::vector<int> lanes(32);
  std::iota(lanes.begin(), lanes.end(), 0);
  const DeviceArray<int> values(lanes);
  const unsigned mask_step = trial.fixed() ? 8 : 1;

  TRIGGER(swap_in_groups<<<1, 32, 0, trial.stream()>>>(values.get(), mask_step, trial.marker()));
  if (trial.observe()) check_data(values.read()[30] == 31, "the swapped values");
}
