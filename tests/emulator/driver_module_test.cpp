// Modules, libraries and launches through the driver API.
#include <gmock/gmock.h>

#include <bit>
#include <string>

#include "tests/emulator/driver_support.h"

namespace {

EMULATOR_TEST(DriverModules, EachLoadHasItsOwnVariablesUntilItIsUnloaded) {
  new_context();
  std::array<CUmodule, 2> modules{};
  std::array<CUdeviceptr, 2> seeds{};
  CUfunction function = nullptr;
  for (const int index : {0, 1}) {
    CU_OK(cuModuleLoadData(&modules.at(index), kStorePtx));
    CU_OK(cuModuleGetGlobal(&seeds.at(index), nullptr, modules.at(index), "seed"));
  }
  EXPECT_EQ(cuModuleGetFunction(&function, modules[0], "absent"), CUDA_ERROR_NOT_FOUND);
  CU_OK(cuModuleGetFunction(&function, modules[0], "store"));
  CU_OK(launch_store(function, seeds[0], 7));
  EXPECT_EQ(read_cell(seeds[0]), 7);
  EXPECT_EQ(read_cell(seeds[1]), 41);
  CU_OK(cuModuleUnload(modules[0]));
  EXPECT_EQ(launch_store(function, seeds[1], 7), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuMemsetD32(seeds[0], 0, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuModuleUnload(modules[0]), CUDA_ERROR_INVALID_HANDLE);
}

EMULATOR_TEST(DriverModules, EachKindOfBadImageHasItsCode) {
  new_context();
  CUmodule module = nullptr;
  EXPECT_EQ(cuModuleLoad(&module, "/absent/kernel.ptx"), CUDA_ERROR_FILE_NOT_FOUND);
  EXPECT_EQ(cuModuleLoadData(&module, "hello"), CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(cuModuleLoadData(&module, ".version 99.0 .target sm_75"),
            CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT_EQ(cuModuleLoadData(&module, ".version 8.0 .target sm_200"), CUDA_ERROR_NO_BINARY_FOR_GPU);

  std::array<char, 200> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size())};
  EXPECT_EQ(cuModuleLoadDataEx(&module, ".version 8.0 .target sm_75 .entry k() { mov ] }", 2,
                               options.data(), values.data()),
            CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(log.data(), testing::HasSubstr("]"));
  EXPECT_EQ(std::bit_cast<size_t>(values[1]), std::string(log.data()).size());
}

EMULATOR_TEST(DriverModules, ALibrarysKernelRunsInAnyContextAndAFunctionInOne) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  CUmodule module = nullptr;
  CU_OK(cuInit(0));
  CU_OK(cuLibraryLoadData(&library, kStorePtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CU_OK(cuLibraryGetKernel(&kernel, library, "store"));
  new_context();
  CU_OK(cuKernelGetFunction(&function, kernel));
  CU_OK(cuLibraryGetModule(&module, library));
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_NOT_PERMITTED);
  new_context();
  const CUdeviceptr cell = new_cell();
  EXPECT_EQ(launch_store(function, cell, 1), CUDA_ERROR_INVALID_HANDLE);
  CU_OK(launch_store(reinterpret_cast<CUfunction>(kernel), cell, 2));
  EXPECT_EQ(read_cell(cell), 2);
}

EMULATOR_TEST(DriverModules, ALazyLibraryFailsAtItsFirstUse) {
  unsetenv("CUDA_MODULE_LOADING");
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CU_OK(cuInit(0));
  CU_OK(cuLibraryLoadData(&library, "hello", nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_EQ(cuLibraryGetKernel(&kernel, library, "store"), CUDA_ERROR_INVALID_IMAGE);
}

EMULATOR_TEST(DriverLaunches, ArgumentsComeAsPointersOrAsOneBuffer) {
  new_context();
  CUfunction function = load_store_kernel();
  struct {
    CUdeviceptr to;
    int value;
  } packed{new_cell(), 5};
  size_t bytes = sizeof packed;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                             &bytes, CU_LAUNCH_PARAM_END};
  CUlaunchConfig config{1, 1, 1, 1, 1, 1};
  CU_OK(cuLaunchKernelEx(&config, function, nullptr, extra.data()));
  EXPECT_EQ(read_cell(packed.to), 5);
  EXPECT_EQ(cuLaunchKernelEx(&config, function, nullptr, nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuLaunchKernelEx(&config, function, extra.data(), extra.data()),
            CUDA_ERROR_INVALID_VALUE);
  config.blockDimX = 1025;
  EXPECT_EQ(cuLaunchKernelEx(&config, function, nullptr, extra.data()), CUDA_ERROR_INVALID_VALUE);
  config.blockDimX = 1;
  config.sharedMemBytes = 50'000;
  EXPECT_EQ(cuLaunchKernelEx(&config, function, nullptr, extra.data()), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 50'000));
  CU_OK(cuLaunchKernelEx(&config, function, nullptr, extra.data()));
}

EMULATOR_TEST(DriverLaunches, TheTwoApisShareKernelsMemoryStreamsAndGraphs) {
  char* memory = zeros<char>(4);
  CUfunction function = nullptr;
  OK(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(poke)));
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  std::int64_t offset = 0;
  int value = 9;
  std::array<void*, 3> arguments{static_cast<void*>(&memory), &offset, &value};
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CU_OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments.data(), nullptr));
  CU_OK(cuStreamEndCapture(stream, &graph));
  CU_OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
  CU_OK(cuGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(read_cell(reinterpret_cast<CUdeviceptr>(memory)), 9);
}

}  // namespace
