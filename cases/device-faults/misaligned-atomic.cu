// A counter was widened to 64 bits, but kept its place after a 32-bit field in the same buffer.
#include "harness/probe/case.h"
#include "kernels/count_event.cuh"

const Case kCase{
    .summary = "A kernel makes a 64-bit atomic at an address aligned only to 4 bytes",
    .fix = "Align an atomic's target to its own size",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorMisalignedAddress},
               .stage = Stage::kLater,
               .context_lost = true},
    .evidence = {Evidence::kReported, "alpaka-group/mallocMC#249"},
};

void run(Trial& trial) {
  const DeviceArray<unsigned> header(4);
  const std::size_t word = trial.fixed() ? 2 : 1;
  auto* counter = reinterpret_cast<unsigned long long*>(header.get() + word);

  TRIGGER(count_event<<<1, 1, 0, trial.stream()>>>(counter, trial.marker()));
  if (trial.observe()) check_data(header.read()[word] == 1, "the counter");
}
