#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cstdint>

#include "emulator/core/base/hooks.h"
#include "tests/emulator/memory_support.h"

namespace {

cudaMemPool_t new_pool() {
  const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool = nullptr;
  EXPECT_EQ(cudaMemPoolCreate(&pool, &properties), cudaSuccess);
  return pool;
}

void* from_pool(cudaMemPool_t pool, std::size_t bytes, cudaStream_t stream = nullptr) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMallocFromPoolAsync(&memory, bytes, pool, stream), cudaSuccess);
  return memory;
}

std::uint64_t pool_figure(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  std::uint64_t value = 0;
  EXPECT_EQ(cudaMemPoolGetAttribute(pool, attribute, &value), cudaSuccess);
  return value;
}

EMULATOR_TEST(Pools, KeepFreedMemoryUpToTheirThreshold) {
  cudaMemPool_t pool = nullptr;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  std::uint64_t threshold = 4 * kMebibyte;
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  for (void* memory : {from_pool(pool, threshold), from_pool(pool, threshold)})
    OK(cudaFreeAsync(memory, nullptr));
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrUsedMemCurrent), 0);
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrUsedMemHigh), 2 * threshold);
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrReservedMemCurrent), 2 * threshold);
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrReservedMemCurrent), threshold);
  OK(cudaMemPoolTrimTo(pool, 0));
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrReservedMemCurrent), 0);
  EXPECT_EQ(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &threshold),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemPoolDestroy(pool), cudaErrorInvalidValue);
}

EMULATOR_TEST(Pools, ReuseABlockOnlyBehindItsFree) {
  cudaMemPool_t pool = new_pool();
  cudaStream_t first = new_stream(cudaStreamNonBlocking);
  cudaStream_t second = new_stream(cudaStreamNonBlocking);
  const Gate gate(first);
  void* block = from_pool(pool, 64, first);
  OK(cudaFreeAsync(block, first));
  EXPECT_EQ(cudaFreeAsync(block, first), cudaErrorInvalidValue);
  EXPECT_EQ(from_pool(pool, 64, first), block);
  OK(cudaFreeAsync(block, first));
  EXPECT_NE(from_pool(pool, 64, second), block);
  cudaEvent_t freed = nullptr;
  OK(cudaEventCreate(&freed));
  OK(cudaEventRecord(freed, first));
  OK(cudaStreamWaitEvent(second, freed));
  EXPECT_EQ(from_pool(pool, 64, second), block);
  gate.open();
  OK(cudaDeviceSynchronize());
  // The two frees that have now run were of earlier allocations.
  OK(cudaMemset(block, 0, 64));
}

EMULATOR_TEST(Pools, ReuseNothingWhenStrictSoThatAUseAfterFreeShows) {
  struct RedZones : gpufault::emulator::Hooks {
    std::uint64_t allocation_red_zone_bytes() override { return 1024; }
  };
  static RedZones as_if_strict;
  attach(as_if_strict);
  cudaMemPool_t pool = new_pool();
  void* block = from_pool(pool, 64);
  from_pool(pool, 64);
  OK(cudaFreeAsync(block, nullptr));
  EXPECT_NE(from_pool(pool, 64), block);
  OK(cudaDeviceSynchronize());
  EXPECT_NE(from_pool(pool, 64), block);
  EXPECT_EQ(cudaMemset(block, 0, 64), cudaErrorInvalidValue);
}

EMULATOR_TEST(Pools, GiveWayWhenTheDeviceIsFull) {
  cudaMemPool_t pool = new_pool();
  std::uint64_t everything = UINT64_MAX;
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
  const std::size_t most = free_device_bytes() / 4 * 3;
  OK(cudaLaunchHostFunc(nullptr, [](void*) { usleep(20'000); }, nullptr));
  OK(cudaFreeAsync(from_pool(pool, most), nullptr));
  OK(cudaFreeAsync(from_pool(pool, most + (2 * kMebibyte)), nullptr));
  OK(cudaDeviceSynchronize());
  device_bytes(most);
}

EMULATOR_TEST(Pools, MemoryOutlivesItsPoolAndAReset) {
  const std::size_t before = free_device_bytes();
  cudaMemPool_t pool = new_pool();
  OK(cudaDeviceSetMemPool(0, pool));
  void* memory = nullptr;
  OK(cudaMallocAsync(&memory, 4, nullptr));
  EXPECT_EQ(pool_figure(pool, cudaMemPoolAttrUsedMemCurrent), 4);
  cudaMemPool_t current = nullptr;
  OK(cudaMemPoolDestroy(pool));
  OK(cudaDeviceGetMemPool(&current, 0));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  EXPECT_EQ(current, pool);
  OK(cudaDeviceReset());
  OK(write_from_kernel(memory));
  OK(cudaFree(memory));
  OK(cudaDeviceReset());
  EXPECT_EQ(free_device_bytes(), before);
}

EMULATOR_TEST(Pools, HaveAnAccessListOfTheirOwn) {
  cudaMemPool_t open_pool = new_pool();
  void* open = from_pool(open_pool, 4);
  void* closed = from_pool(new_pool(), 4);
  cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 2}, cudaMemAccessFlagsProtReadWrite};
  EXPECT_EQ(cudaMemPoolSetAccess(open_pool, &access, 1), cudaErrorInvalidDevice);
  access.location.id = 1;
  OK(cudaMemPoolSetAccess(open_pool, &access, 1));
  OK(cudaSetDevice(1));
  OK(cudaDeviceEnablePeerAccess(0, 0));
  OK(write_from_kernel(open));
  EXPECT_EQ(write_from_kernel(closed), cudaErrorIllegalAddress);
}

EMULATOR_TEST(MemoryIpc, OpeningAHandleAgainCountsAReference) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  cudaIpcMemHandle_t handle{};
  void* memory = nullptr;
  const pid_t child = fork();
  if (child == 0) {
    close(ends[1]);
    void* again = nullptr;
    const bool holds =
        read(ends[0], &handle, sizeof handle) > 0 &&
        cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess &&
        cudaIpcOpenMemHandle(&again, handle, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess &&
        again == memory && cudaIpcCloseMemHandle(memory) == cudaSuccess &&
        write_from_kernel(memory, 8) == cudaSuccess &&
        cudaIpcCloseMemHandle(memory) == cudaSuccess &&
        cudaIpcCloseMemHandle(memory) == cudaErrorInvalidValue;
    std::_Exit(holds ? 0 : 1);
  }
  EXPECT_EQ(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess),
            cudaErrorInvalidValue);
  memory = device_bytes(4);
  OK(cudaIpcGetMemHandle(&handle, memory));
  ASSERT_GT(write(ends[1], &handle, sizeof handle), 0);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(first_int(memory), 8);
}

EMULATOR_TEST(GraphMemory, IsAllocatedAtTheSameAddressByEachLaunch) {
  const std::size_t before = free_device_bytes();
  cudaStream_t stream = new_stream(cudaStreamDefault);
  void* memory = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&memory, 4, stream));
  OK(cudaMemsetAsync(memory, 1, 4, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_EQ(cudaFree(memory), cudaErrorInvalidValue);
  OK(cudaGraphLaunch(executable, stream));
  EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
  OK(cudaFreeAsync(memory, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  EXPECT_EQ(first_int(memory), 0x0101'0101);
  OK(cudaFree(memory));
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(free_device_bytes(), before);
}

EMULATOR_TEST(GraphMemory, IsFreedOnceAndOnlyIfAGraphAllocatedIt) {
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  void* ordinary = device_bytes(4);
  void* memory = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&memory, 4, stream));
  EXPECT_EQ(cudaFreeAsync(ordinary, stream), cudaErrorInvalidValue);
  OK(cudaFreeAsync(memory, stream));
  EXPECT_EQ(cudaFreeAsync(memory, stream), cudaErrorInvalidValue);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_EQ(cudaFree(memory), cudaErrorInvalidValue);
}

}  // namespace
