// Rows of six floats are accessed four at a time. Every float is aligned, but a float4 needs 16
// bytes, and the second row starts at byte 24.
// sm_90: store_at keeps STG.E.128
#include "harness/probe/case.h"
#include "kernels/store_at.cuh"

const Case kCase{
    .summary = "A kernel stores a float4 at an address aligned only to 8 bytes",
    .fix = "Pad each row to a multiple of four floats",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorMisalignedAddress},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kDocumented,
                 "driver_types.h, cudaErrorMisalignedAddress; seen in ggml-org/llama.cpp#18799"},
};

void run(Trial& trial) {
  const std::size_t row_length = trial.fixed() ? 8 : 6;
  const DeviceArray<float> matrix(2 * row_length);
  auto* second_row = reinterpret_cast<float4*>(matrix.get() + row_length);

  TRIGGER(store_at<<<1, 1, 0, trial.stream()>>>(second_row, 0, float4{1, 2, 3, 4}, trial.marker()));
  if (trial.observe()) check_data(matrix.read()[row_length + 3] == 4, "the second row");
}
