// A record packs a one-byte tag and an int. A CPU forgives the odd address; a GPU does not.
#include "harness/probe/case.h"
#include "kernels/store_at.cuh"

const Case kCase{
    .summary = "A kernel stores an int at an odd address",
    .fix = "Pad each field to a multiple of its own alignment",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorMisalignedAddress},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorMisalignedAddress"},
};

void run(Trial& trial) {
  const DeviceArray<int> record(2);
  const std::size_t field_offset = trial.fixed() ? alignof(int) : sizeof(char);
  int* field = reinterpret_cast<int*>(reinterpret_cast<char*>(record.get()) + field_offset);

  TRIGGER(store_at<<<1, 1, 0, trial.stream()>>>(field, 0, 42, trial.marker()));
  if (trial.observe()) check_data(record.read()[1] == 42, "the record's field");
}
