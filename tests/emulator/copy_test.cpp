#include <unistd.h>

#include <cstdint>
#include <numeric>

#include "tests/emulator/memory_support.h"

namespace {

// Returns whether `call` waited for earlier work in the legacy stream. That work ends when the call
// has returned, or after a time that a call which does not wait would never take.
template <typename Call>
bool waits_for_stream(const Call& call, useconds_t patience) {
  static std::atomic<bool> has_returned;
  static std::atomic<useconds_t> time_left;
  has_returned = false;
  time_left = patience;
  const auto hold = [](void*) {
    for (; !has_returned && time_left > 0; time_left -= 1000) usleep(1000);
  };
  EXPECT_EQ(cudaLaunchHostFunc(nullptr, hold, nullptr), cudaSuccess);
  EXPECT_EQ(call(), cudaSuccess);
  const bool has_waited = time_left == 0;
  has_returned = true;
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  return has_waited;
}

#define EXPECT_WAITS(call) EXPECT_TRUE(waits_for_stream([&] { return call; }, 20'000))
#define EXPECT_RETURNS_AT_ONCE(call) \
  EXPECT_FALSE(waits_for_stream([&] { return call; }, 10'000'000))

EMULATOR_TEST(Copies, WaitingDependsOnTheKindsOfMemory) {
  char* device = device_bytes(8);
  char* pinned = pinned_bytes(8);
  int pageable = 0;
  EXPECT_WAITS(cudaMemcpy(device, pinned, 4, cudaMemcpyDefault));
  EXPECT_WAITS(cudaMemcpy(pinned, device, 4, cudaMemcpyDefault));
  EXPECT_RETURNS_AT_ONCE(cudaMemcpy(device, device + 4, 4, cudaMemcpyDefault));
  EXPECT_WAITS(cudaMemcpyAsync(&pageable, device, 4, cudaMemcpyDefault));
  EXPECT_WAITS(cudaMemcpyAsync(pinned, pinned + 4, 4, cudaMemcpyDefault));
  EXPECT_RETURNS_AT_ONCE(cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDefault));
  EXPECT_RETURNS_AT_ONCE(cudaMemcpyAsync(device, &pageable, 4, cudaMemcpyDefault));
  EXPECT_WAITS(cudaMemset(pinned, 0, 4));
  EXPECT_RETURNS_AT_ONCE(cudaMemset(device, 0, 4));
  EXPECT_RETURNS_AT_ONCE(cudaMemsetAsync(pinned, 0, 4));
}

EMULATOR_TEST(Copies, APeerCopyTakesItsTurnOnBothDevicesWithoutWaiting) {
  load_kernels_eagerly();
  int* source = zeros<int>(1);
  const Gate gate(nullptr);
  OK(launch(poke, {}, reinterpret_cast<char*>(source), 0, 5));
  OK(cudaSetDevice(2));
  int* destination = zeros<int>(1);
  OK(cudaSetDevice(3));
  OK(cudaMemcpyPeer(destination, 2, source, 0, sizeof(int)));
  OK(cudaSetDevice(2));
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(first_int(destination), 5);
  EXPECT_EQ(cudaMemcpyPeerAsync(destination, 4, source, 0, 4), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaMemcpyPeerAsync(destination, 2, source, 0, 5), cudaErrorInvalidValue);
}

EMULATOR_TEST(Copies, ABlockingCopyFollowsTheDeviceThatOwnsItsMemory) {
  int* memory = zeros<int>(1);
  OK(cudaLaunchHostFunc(nullptr, [](void*) { usleep(50'000); }, nullptr));
  OK(launch(poke, {}, reinterpret_cast<char*>(memory), 0, 5));
  OK(cudaSetDevice(2));
  EXPECT_EQ(first_int(memory), 5);
}

EMULATOR_TEST(Copies, ACapturedCopyUsesPageableMemoryWhenItsGraphRuns) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  char* device = device_bytes(4);
  int source = 1;
  int result = 0;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemcpyAsync(device, &source, 4, cudaMemcpyDefault, stream));
  OK(cudaMemcpyAsync(&result, device, 4, cudaMemcpyDefault, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  source = 2;
  EXPECT_EQ(result, 0);
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(result, 2);
}

EMULATOR_TEST(Copies, ABoxMovesBetweenPitchesAndPositions) {
  std::vector<char> source(4UL * 3 * 3);
  std::iota(source.begin(), source.end(), 0);
  cudaPitchedPtr device{};
  OK(cudaMalloc3D(&device, {3, 2, 2}));
  OK(cudaMemset3D(device, -1, {3, 2, 2}));
  const cudaMemcpy3DParms up{.srcPos = {1, 2, 1},
                             .srcPtr = {source.data(), 4, 4, 3},
                             .dstPos = {0, 1, 0},
                             .dstPtr = device,
                             .extent = {2, 1, 2},
                             .kind = cudaMemcpyHostToDevice};
  OK(cudaMemcpy3DAsync(&up));
  std::vector<signed char> result(3UL * 2 * 2);
  const cudaMemcpy3DParms down{.srcPtr = device,
                               .dstPtr = {result.data(), 3, 3, 2},
                               .extent = {3, 2, 2},
                               .kind = cudaMemcpyDefault};
  OK(cudaMemcpy3D(&down));
  EXPECT_EQ(result, (std::vector<signed char>{-1, -1, -1, 21, 22, -1, -1, -1, -1, 33, 34, -1}));
}

EMULATOR_TEST(Copies, BoxesMustFitTheirMemory) {
  cudaPitchedPtr device{};
  OK(cudaMalloc3D(&device, {8, 2, 2}));
  device_bytes(kMebibyte);
  const auto copy_to = [&](cudaPitchedPtr to, cudaPos position) {
    const cudaMemcpy3DParms copy{.srcPtr = device,
                                 .dstPos = position,
                                 .dstPtr = to,
                                 .extent = {8, 2, 2},
                                 .kind = cudaMemcpyDefault};
    return cudaMemcpy3D(&copy);
  };
  EXPECT_EQ(copy_to({device.ptr, 7, 8, 2}, {}), cudaErrorInvalidPitchValue);
  for (const cudaPos position :
       {cudaPos{device.pitch - 7, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, SIZE_MAX}}) {
    EXPECT_EQ(copy_to(device, position), cudaErrorInvalidValue);
  }
  EXPECT_EQ(cudaMemset2D(device.ptr, std::size_t{1} << 63U, 0, 1, 3), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset3D(device, 0, {8, 2, 3}), cudaErrorInvalidValue);
  char on_host = 0;
  EXPECT_EQ(cudaMemcpy2D(&on_host, std::size_t{1} << 31U, device.ptr, 8, 1, 2, cudaMemcpyDefault),
            cudaErrorInvalidValue);
}

constexpr cudaChannelFormatDesc kIntFormat{32, 0, 0, 0, cudaChannelFormatKindSigned};

EMULATOR_TEST(Arrays, HoldWhatIsCopiedIntoThem) {
  cudaArray_t array = nullptr;
  OK(cudaMallocArray(&array, &kIntFormat, 3, 2));
  const std::array source{1, 2, 3, 4, 5, 6};
  OK(cudaMemcpy2DToArray(array, 0, 0, source.data(), 12, 12, 2, cudaMemcpyHostToDevice));
  std::array<int, 2> column{};
  OK(cudaMemcpy2DFromArray(column.data(), 4, array, 4, 0, 4, 2, cudaMemcpyDeviceToHost));
  EXPECT_EQ(column, (std::array{2, 5}));
  // A 3-D copy counts an array's elements, where a 2-D one counts bytes.
  const cudaMemcpy3DParms copy{.srcArray = array,
                               .srcPos = {2, 0, 0},
                               .dstPtr = {column.data(), 4, 4, 2},
                               .extent = {1, 2, 1},
                               .kind = cudaMemcpyDefault};
  OK(cudaMemcpy3D(&copy));
  EXPECT_EQ(column, (std::array{3, 6}));
  EXPECT_EQ(cudaMemcpy2DFromArray(column.data(), 4, array, 9, 0, 4, 1, cudaMemcpyDefault),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy2DFromArray(column.data(), 4, nullptr, 0, 0, 4, 1, cudaMemcpyDefault),
            cudaErrorInvalidResourceHandle);
}

EMULATOR_TEST(Arrays, TakeMemoryAndHaveTheShapesThatTheirFlagsAllow) {
  cudaArray_t array = nullptr;
  const auto create = [&](cudaExtent extent, unsigned flags) {
    return cudaMalloc3DArray(&array, &kIntFormat, extent, flags);
  };
  EXPECT_EQ(create({SIZE_MAX, SIZE_MAX, 0}, 0), cudaErrorInvalidValue);
  EXPECT_EQ(create({4, 0, 4}, 0), cudaErrorInvalidValue);
  EXPECT_EQ(create({4, 4, 12}, cudaArrayCubemap), cudaErrorInvalidValue);
  EXPECT_EQ(create({4, 4, 4}, cudaArrayTextureGather), cudaErrorInvalidValue);
  EXPECT_EQ(create({131072, 65536, 0}, 0), cudaErrorMemoryAllocation);
  const std::size_t before = free_device_bytes();
  OK(create({512, 512, 12}, cudaArrayCubemap | cudaArrayLayered));
  EXPECT_EQ(before - free_device_bytes(), 12 * kMebibyte);
  OK(cudaFreeArray(array));
  EXPECT_EQ(free_device_bytes(), before);
}

EMULATOR_TEST(Arrays, MayBeAsWideAsTheDeviceSays) {
  cudaDeviceProp properties{};
  int height = 0;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&height, cudaDevAttrMaxTexture2DHeight, 0));
  EXPECT_EQ(properties.maxTexture2D[1], height);
  cudaArray_t array = nullptr;
  EXPECT_EQ(cudaMallocArray(&array, &kIntFormat, 1, height + 1), cudaErrorInvalidValue);
  OK(cudaMallocArray(&array, &kIntFormat, 1, height));
  cudaResourceDesc resource{.resType = cudaResourceTypeArray, .res = {.array = {array}}};
  cudaTextureDesc sampling{.normalizedCoords = 1};
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
}

EMULATOR_TEST(GraphCopies, NodesSetAndCopy) {
  int* device = zeros<int>(2);
  std::array<std::uint32_t, 2> result{};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t set = nullptr;
  cudaGraphNode_t copy = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphCreate(&graph, 0));
  cudaMemsetParams memset{
      .dst = device, .value = 0x1234, .elementSize = 3, .width = 3, .height = 1};
  EXPECT_EQ(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &memset), cudaErrorInvalidValue);
  memset.elementSize = 2;
  OK(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &memset));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &set, 1, result.data(), device, 8,
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(result, (std::array{0x1234'1234U, 0x1234U}));
}

}  // namespace
