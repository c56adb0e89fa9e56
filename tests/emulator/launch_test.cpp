// Launches, and the settings of kernels and contexts. The codes are those in cuda_runtime_api.h,
// and those that ROCm/hip-tests and pantheongpu/pantheonsim expect of NVIDIA's GPUs.
#include <cuda_runtime.h>

#include <bit>

#include "tests/emulator/per_thread.h"
#include "tests/emulator/support.h"

namespace {

EMULATOR_TEST(Launches, ABadShapeHasTheCodeOfItsRelease) {
  constexpr cudaError_t kBadShape =
      CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  for (const Shape& shape :
       {Shape{.block = 2048}, Shape{.block = {32, 32, 2}}, Shape{.block = {1, 1, 65}},
        Shape{.grid = 0}, Shape{.grid = {1, 65536}}, Shape{.grid = 1U << 31U}}) {
    EXPECT_EQ(launch(assert_below, shape, 0), kBadShape);
  }
  EXPECT_EQ(launch(assert_below, {.shared_bytes = 49153}, 0), cudaErrorInvalidValue);
  OK(cudaDeviceSynchronize());
}

EMULATOR_TEST(Launches, AttributesAreCheckedBeforeTheKernelRuns) {
  auto* out = zeros<unsigned>(4);
  cudaLaunchAttribute attribute{.id = cudaLaunchAttributeClusterDimension,
                                .val = {.clusterDim = {3, 1, 1}}};
  cudaLaunchConfig_t config{.gridDim = 4, .blockDim = 1, .attrs = &attribute, .numAttrs = 1};
  EXPECT_EQ(cudaLaunchKernelEx(&config, number_threads, out), cudaErrorInvalidClusterSize);
  attribute = {.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  config.dynamicSmemBytes = 49153;
  EXPECT_EQ(cudaLaunchKernelEx(&config, number_threads, out), cudaErrorCooperativeLaunchTooLarge);
  config.dynamicSmemBytes = 0;
  OK(cudaLaunchKernelEx(&config, number_threads, out));
  EXPECT_EQ(download(out, 4), (std::vector<unsigned>{1, 2, 3, 4}));
}

EMULATOR_TEST(Launches, TheLaunchFixesTheHeapBeforeTheKernelHasRun) {
  load_kernels_eagerly();
  auto* block = zeros<std::uintptr_t>(1);
  const Gate gate(nullptr);
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(launch(allocate_on_heap, {}, 8, block));
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20), cudaErrorInvalidValue);
  gate.open();
}

void launch_behind_gate(bool is_asked_about_first) {
  unsetenv("CUDA_MODULE_LOADING");
  int* cell = zeros<int>(1);
  cudaFuncAttributes attributes{};
  if (is_asked_about_first) {
    OK(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(poke)));
  }
  const Gate gate(new_stream(cudaStreamNonBlocking));
  OK(launch(poke, {}, reinterpret_cast<char*>(cell), 0, 7));
  gate.open();
}

EMULATOR_TEST(LazyLoading, AKernelThatWasAskedAboutIsLoaded) { launch_behind_gate(true); }

TEST(LazyLoading, AFirstLaunchWaitsForTheKernelsThatAreRunning) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "TSan's own thread never waits in a CUDA call, so no deadlock is certain";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(launch_behind_gate(false), ::testing::ExitedWithCode(124), "deadlock in a kernel");
}

EMULATOR_TEST(Settings, AKernelsAreReadBack) {
  const auto* kernel = reinterpret_cast<const void*>(look_up_constant);
  cudaFuncAttributes attributes{};
  OK(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 25));
  OK(cudaFuncGetAttributes(&attributes, kernel));
  EXPECT_EQ(attributes.constSizeBytes, 64U);
  EXPECT_EQ(attributes.preferredShmemCarveout, 25);
  EXPECT_EQ(cudaFuncSetCacheConfig(kernel, std::bit_cast<cudaFuncCache>(-1)),
            cudaErrorInvalidValue);
}

EMULATOR_TEST(Settings, AContextsAreReadBackUntilAReset) {
  cudaFuncCache cache{};
  std::size_t stack = 0;
  unsigned flags = 0;
  const auto read_back = [&] {
    OK(cudaDeviceGetCacheConfig(&cache));
    OK(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
    OK(cudaGetDeviceFlags(&flags));
  };
  OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  EXPECT_EQ(cudaDeviceSetCacheConfig(std::bit_cast<cudaFuncCache>(-1)), cudaErrorInvalidValue);
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 100));
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20), cudaErrorInvalidValue);
  OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  read_back();
  EXPECT_EQ(cache, cudaFuncCachePreferL1);
  EXPECT_EQ(stack, 112U);
  EXPECT_EQ(flags, unsigned{cudaDeviceScheduleYield | cudaDeviceMapHost});
  OK(cudaDeviceReset());
  read_back();
  EXPECT_EQ(cache, cudaFuncCachePreferNone);
  EXPECT_EQ(stack, 1024U);
  EXPECT_EQ(flags, unsigned{cudaDeviceMapHost});
}

}  // namespace
