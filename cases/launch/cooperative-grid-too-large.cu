// An ordinary grid may be of any size, since its blocks take turns. A cooperative one must fit on
// the GPU all at once.
#include "harness/probe/case.h"
#include "kernels/set_flag.cuh"

const Case kCase{
    .summary = "A cooperative launch has more blocks than can be resident",
    .fix = "Size the grid by occupancy times the number of multiprocessors",
    .needs = {.features = {Need::kCooperativeLaunch}},
    .expect = {.errors = {cudaErrorCooperativeLaunchTooLarge}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorCooperativeLaunchTooLarge"},
};

void run(Trial& trial) {
  constexpr int kThreads = 256;
  int multiprocessors = 0;
  int blocks_each = 0;
  SETUP(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  SETUP(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, set_flag, kThreads, 0));
  const int blocks = multiprocessors * blocks_each * (trial.fixed() ? 1 : 2);
  const DeviceArray<int> flag(1);
  int* pointer = flag.get();
  void* argument = static_cast<void*>(&pointer);

  const auto* kernel = reinterpret_cast<const void*>(set_flag);
  TRIGGER(cudaLaunchCooperativeKernel(kernel, blocks, kThreads, &argument, 0, trial.stream()));
  if (trial.observe()) check_data(flag.read()[0] == 1, "the flag");
}
