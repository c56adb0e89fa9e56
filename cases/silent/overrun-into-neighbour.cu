// The block is larger than the array, and the kernel has no bounds check. Small buffers share their
// pages, so the extra threads fault on nothing, and overwrite whatever comes next.
#include "harness/probe/case.h"
#include "kernels/fill.cuh"
#include "kernels/fill_unguarded.cuh"

const Case kCase{
    .summary = "A small overrun reports nothing, and corrupts the next buffer",
    .fix = "Pass the size, and let threads beyond it return",
    .hazard = Hazard::kContext,
    .expect = {.stage = Stage::kNever},
    .evidence = {Evidence::kReported, "puzzles.modular.com/puzzle_10/memcheck.html"},
};

void run(Trial& trial) {
  constexpr int kCount = 60;
  constexpr int kThreads = 256;
  const DeviceArray<int> array(kCount);
  const DeviceArray<int> neighbour(kCount, 7);
  const std::intptr_t gap = reinterpret_cast<std::intptr_t>(neighbour.get()) -
                            reinterpret_cast<std::intptr_t>(array.get());
  if (gap < 0 || gap >= kThreads * std::intptr_t{sizeof(int)})
    skip("the allocator did not place the two buffers side by side");

  if (trial.fixed()) {
    TRIGGER(fill<<<1, kThreads, 0, trial.stream()>>>(array.get(), kCount, -1));
  } else {
    TRIGGER(fill_unguarded<<<1, kThreads, 0, trial.stream()>>>(array.get(), -1));
  }
  if (trial.observe()) check_data(neighbour.read()[0] == 7, "the neighbouring buffer");
}
