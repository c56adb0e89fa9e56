// A header of six bytes leaves the doubles behind it misaligned.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "A kernel stores a double behind a six-byte header",
    .fix = "Pad the header to eight bytes",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorMisalignedAddress},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorMisalignedAddress"},
};

__global__ void store_after(char* buffer, int header_bytes, Marker marker) {
  mark_fault(marker);
  *reinterpret_cast<double*>(buffer + header_bytes) = 1;
}

void run(Trial& trial) {
  const DeviceArray<char> buffer(16);
  TRIGGER(store_after<<<1, 1, 0, trial.stream()>>>(buffer.get(), trial.fixed() ? 8 : 6,
                                                   trial.marker()));
  trial.observe();
}
