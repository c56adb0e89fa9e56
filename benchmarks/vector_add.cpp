// The emulator's speed: a vector add against the plain loop, on the same memory.
#include <benchmark/benchmark.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

#include "benchmarks/targets.h"
#include "benchmarks/vector_add_kernel.h"

namespace gpufault {
namespace {

constexpr unsigned kCount = 16U << 20U;

float* managed_floats() {
  void* memory = nullptr;
  cudaMallocManaged(&memory, kCount * sizeof(float));
  return static_cast<float*>(memory);
}

template <typename Work>
double least_seconds(const Work& work) {
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least =
        std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

void emulated_vector_add(benchmark::State& state) {
  float* left = managed_floats();
  float* right = managed_floats();
  float* sum = managed_floats();
  std::iota(left, left + kCount, 0.0F);
  std::fill_n(right, kCount, 0.5F);
  std::vector<float> expected(kCount);
  while (state.KeepRunning()) {
    const double plain = least_seconds([&] {
      std::transform(left, left + kCount, right, expected.begin(), std::plus{});
      benchmark::ClobberMemory();
    });
    const double emulated = least_seconds([&] {
      launch_vector_add(left, right, sum, kCount);
      cudaDeviceSynchronize();
    });
    state.counters["plain_ms"] = 1000 * plain;
    state.counters["emulated_ms"] = 1000 * emulated;
    state.counters["ratio"] = emulated / plain;
    judge_target(state, std::equal(expected.begin(), expected.end(), sum) && emulated <= 40 * plain,
                 "right, and within 40x of the plain loop");
  }
}

BENCHMARK(emulated_vector_add)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gpufault
