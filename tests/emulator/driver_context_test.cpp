// The driver API's start, contexts and lookups. The codes are those in cuda.h, and those that
// pantheongpu/pantheonsim and vosen/ZLUDA record from NVIDIA's driver.
#include <string>
#include <thread>

#include "tests/emulator/driver_support.h"

namespace {

EMULATOR_TEST(DriverStart, OnlyVersionsNamesAndLookupsWorkBeforeInit) {
  int number = 0;
  const char* text = nullptr;
  EXPECT_EQ(cuDeviceGetCount(&number), CUDA_ERROR_NOT_INITIALIZED);
  CU_OK(cuDriverGetVersion(&number));
  EXPECT_EQ(number, CUDA_VERSION);
  CU_OK(cuGetErrorName(CUDA_ERROR_INVALID_CONTEXT, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_INVALID_CONTEXT");
  CU_OK(cuGetErrorString(CUDA_ERROR_INVALID_CONTEXT, &text));
  EXPECT_STREQ(text, "invalid device context");
  EXPECT_EQ(cuGetErrorName(static_cast<CUresult>(9), &text), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(text, nullptr);
  EXPECT_EQ(cuInit(1), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuInit(0));
  CU_OK(cuDeviceGetCount(&number));
  EXPECT_EQ(number, 4);
}

EMULATOR_TEST(DriverStart, AFailedInitLeavesTheDriverUninitialised) {
  setenv("CUDA_VISIBLE_DEVICES", "0,0", 1);
  int count = 0;
  EXPECT_EQ(cuInit(0), CUDA_ERROR_INVALID_DEVICE);
  EXPECT_EQ(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorInvalidDevice);
}

EMULATOR_TEST(DriverStart, ALookupGivesTheFormOfThatVersion) {
  CUdriverProcAddressQueryResult result{};
  const auto look_up = [&](const char* name, int version, unsigned flags = 0) {
    void* address = nullptr;
    EXPECT_EQ(cuGetProcAddress(name, &address, version, flags, &result), CUDA_SUCCESS);
    return address;
  };
  EXPECT_EQ(look_up("cuCtxCreate", 11000), &cuCtxCreate_v2);
  EXPECT_NE(look_up("cuCtxCreate", 11040), &cuCtxCreate_v2);
  EXPECT_EQ(look_up("cuStreamQuery", 12000), &cuStreamQuery);
  EXPECT_NE(look_up("cuStreamQuery", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM),
            &cuStreamQuery);
  EXPECT_NE(look_up("cuTexObjectCreate", 12000), nullptr);
  EXPECT_EQ(result, CU_GET_PROC_ADDRESS_SUCCESS);
  EXPECT_EQ(look_up("cuMemAllocAsync", 11000), nullptr);
  EXPECT_EQ(result, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  EXPECT_EQ(look_up("cuMemAlloc_v2", 12000), nullptr);
  EXPECT_EQ(result, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  void* address = nullptr;
  EXPECT_EQ(cuGetProcAddress("cuInit", &address, CUDA_VERSION + 10, 0, nullptr),
            CUDA_ERROR_INVALID_VALUE);
#if CUDART_VERSION >= 12050
  OK(cudaGetDriverEntryPointByVersion("cuMemAlloc", &address, 12000, cudaEnableDefault));
  EXPECT_EQ(address, &cuMemAlloc);
#endif
}

TEST(DriverStart, GapsAndPrivateTablesEndTheProgramByName) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const void* table = nullptr;
  const CUuuid name{};
  EXPECT_EXIT(cuGetExportTable(&table, &name), testing::ExitedWithCode(127),
              "not emulated: .*cuGetExportTable");
  EXPECT_EXIT(cuTexObjectDestroy(0), testing::ExitedWithCode(127),
              "not emulated: cuTexObjectDestroy");
}

EMULATOR_TEST(DriverContexts, EachThreadHasAStack) {
  CUcontext first = new_context();
  CUcontext second = new_context(1);
  CUcontext popped = nullptr;
  std::thread([] { EXPECT_EQ(context_now(), nullptr); }).join();
  CU_OK(cuCtxPushCurrent(first));
  CU_OK(cuCtxSetCurrent(nullptr));
  EXPECT_EQ(context_now(), second);
  CU_OK(cuCtxDestroy(second));
  CU_OK(cuCtxPopCurrent(&popped));
  EXPECT_EQ(popped, first);
  EXPECT_EQ(cuCtxPopCurrent(&popped), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxPushCurrent(nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuCtxCreate_v2(&popped, unsigned{CU_CTX_SCHED_SPIN} | CU_CTX_SCHED_YIELD, 0),
            CUDA_ERROR_INVALID_VALUE);
}

EMULATOR_TEST(DriverContexts, WithNoneCurrentOnlyNamedStreamsAndFreesWork) {
  new_context();
  CUdeviceptr cell = new_cell();
  CUstream stream = nullptr;
  CU_OK(cuStreamCreate(&stream, 0));
  CU_OK(cuCtxSetCurrent(nullptr));
  EXPECT_EQ(cuMemsetD32(cell, 1, 1), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_INVALID_CONTEXT);
  int value = 0;
  CU_OK(cuMemsetD32Async(cell, 0x01020304, 1, stream));
  CU_OK(cuMemcpyDtoHAsync(&value, cell, sizeof value, stream));
  CU_OK(cuStreamSynchronize(stream));
  EXPECT_EQ(value, 0x01020304);
  CU_OK(cuMemFree(cell));
  EXPECT_EQ(cuMemAlloc(&cell, 4), CUDA_ERROR_INVALID_CONTEXT);
}

EMULATOR_TEST(DriverContexts, DestroyingOneTakesOnlyWhatItOwns) {
  CUcontext kept = new_context();
  const CUdeviceptr kept_cell = new_cell();
  CUcontext gone = new_context();
  CUdeviceptr lost_cell = new_cell();
  CUfunction lost_function = load_store_kernel();
  CUstream lost_stream = nullptr;
  CU_OK(cuStreamCreate(&lost_stream, 0));
  CU_OK(cuCtxDestroy(gone));

  EXPECT_EQ(context_now(), kept);
  CU_OK(cuMemsetD8(kept_cell, 0, 4));
  EXPECT_EQ(cuMemsetD8(lost_cell, 0, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(launch_store(lost_function, kept_cell, 1), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_EQ(cuStreamDestroy(lost_stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuCtxDestroy(gone), CUDA_ERROR_INVALID_CONTEXT);
  CU_OK(cuCtxSetCurrent(gone));
  EXPECT_EQ(cuMemAlloc(&lost_cell, 4), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_EQ(cudaFree(nullptr), cudaErrorContextIsDestroyed);
}

EMULATOR_TEST(DriverContexts, ThePrimaryOneIsCountedAndSharedWithTheRuntime) {
  const auto is_active = [] {
    unsigned flags = 0;
    int active = -1;
    EXPECT_EQ(cuDevicePrimaryCtxGetState(0, &flags, &active), CUDA_SUCCESS);
    return active == 1;
  };
  CUcontext primary = nullptr;
  CU_OK(cuInit(0));
  EXPECT_FALSE(is_active());
  CU_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_TRUE(is_active());
  EXPECT_EQ(context_now(), nullptr);
  CU_OK(cuDevicePrimaryCtxRelease(0));
  EXPECT_FALSE(is_active());
  EXPECT_EQ(cuDevicePrimaryCtxRelease(0), CUDA_ERROR_INVALID_CONTEXT);

  OK(cudaFree(nullptr));
  EXPECT_EQ(context_now(), primary);
  OK(cudaDeviceReset());
  EXPECT_EQ(context_now(), primary);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  OK(cudaSetDevice(0));
  CU_OK(cuCtxSynchronize());
}

EMULATOR_TEST(DriverContexts, AFaultReachesBothApisButNotTheLastError) {
  OK(cudaFree(nullptr));
  CU_OK(launch_store(load_store_kernel(), 16, 1));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
  CUdevice device = -1;
  CU_OK(cuCtxGetDevice(&device));
  OK(cudaGetLastError());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  CUcontext fresh = nullptr;
  EXPECT_EQ(cuCtxCreate_v2(&fresh, 0, 0), CUDA_ERROR_ILLEGAL_ADDRESS);
}

}  // namespace
