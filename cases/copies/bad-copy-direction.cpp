// A binding for another language passes its own numbers for the direction, and they are not CUDA's.
#include <bit>

#include "harness/probe/case.h"

const Case kCase{
    .summary = "A copy's direction is not a cudaMemcpyKind",
    .fix = "Pass cudaMemcpyDefault, which works the direction out from the pointers",
    .expect = {.errors = {cudaErrorInvalidMemcpyDirection}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorInvalidMemcpyDirection"},
};

void run(Trial& trial) {
  constexpr unsigned kBindingsUpload = 7;
  const auto kind =
      trial.fixed() ? cudaMemcpyDefault : std::bit_cast<cudaMemcpyKind>(kBindingsUpload);
  const std::vector<int> on_host(64, 42);
  const DeviceArray<int> on_device(on_host.size());

  TRIGGER(
      cudaMemcpyAsync(on_device.get(), on_host.data(), on_device.bytes(), kind, trial.stream()));
  if (trial.observe()) check_data(on_device.read() == on_host, "the copy");
}
