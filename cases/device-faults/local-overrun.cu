// A raw measurement is used as a bin number, and indexes a thread's own array far past its end.
#include <algorithm>

#include "harness/probe/case.h"
#include "kernels/count_in_bin.cuh"

const Case kCase{
    .summary = "A kernel indexes a local array far out of bounds",
    .fix = "Clamp the value to the last bin",
    .hazard = Hazard::kContext,
    .expect = {.stage = Stage::kLater},
    .evidence = {Evidence::kUnknown,
                 "debuggers show an out-of-range address; no source gives the code"},
};

void run(Trial& trial) {
  constexpr int kMeasurement = 1'000'000;
  const int bin = trial.fixed() ? std::min(kMeasurement, kBins - 1) : kMeasurement;
  const DeviceArray<int> count(1);

  TRIGGER(count_in_bin<<<1, 1, 0, trial.stream()>>>(bin, kBins - 1, count.get(), trial.marker()));
  if (trial.observe()) check_data(count.read()[0] == 1, "the last bin");
}
