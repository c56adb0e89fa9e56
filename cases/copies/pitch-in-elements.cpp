// In cudaMemcpy2D both the width and the pitches count bytes. Here the source's pitch counts
// floats.
#include <numeric>

#include "harness/probe/case.h"

const Case kCase{
    .summary = "A 2-D copy's pitch is smaller than its width",
    .fix = "Give each pitch in bytes",
    .expect = {.errors = {cudaErrorInvalidPitchValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, memory/hipMemcpy2D.cc"},
};

void run(Trial& trial) {
  constexpr std::size_t kSide = 16;
  constexpr std::size_t kRowBytes = kSide * sizeof(float);
  std::vector<float> on_host(kSide * kSide);
  std::iota(on_host.begin(), on_host.end(), 0.0F);
  const DeviceArray<float> on_device(on_host.size());
  const std::size_t host_pitch = trial.fixed() ? kRowBytes : kSide;

  TRIGGER(cudaMemcpy2D(on_device.get(), kRowBytes, on_host.data(), host_pitch, kRowBytes, kSide,
                       cudaMemcpyHostToDevice));
  if (trial.observe()) check_data(on_device.read() == on_host, "the copy");
}
