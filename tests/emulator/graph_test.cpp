// Captures, graphs and callbacks, beyond what the cases reach.
#include "tests/emulator/support.h"

namespace {

EMULATOR_TEST(Graphs, CapturedWorkRunsOnlyWhenLaunchedAndAsOften) {
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  auto* out = zeros<unsigned>(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(launch(number_threads, {.stream = stream}, out));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(download(out, 1)[0], 0U);

  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(download(out, 1)[0], 2U);
}

EMULATOR_TEST(Graphs, TheModeDecidesWhetherAnAllocationSpoilsACapture) {
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  void* memory = nullptr;
  cudaGraph_t graph = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  OK(cudaMalloc(&memory, 4));
  OK(cudaStreamEndCapture(stream, &graph));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  EXPECT_EQ(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaMemsetAsync(memory, 0, 4, stream), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  OK(cudaStreamSynchronize(stream));
}

EMULATOR_TEST(Captures, WaitingForAnUnrelatedStreamSpoilsAGlobalOne) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  cudaStream_t bystander = new_stream(cudaStreamDefault);
  cudaStreamCaptureStatus status{};
  EXPECT_EQ(cudaStreamEndCapture(stream, nullptr), cudaErrorInvalidValue);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_EQ(cudaStreamSynchronize(bystander), cudaErrorStreamCaptureUnsupported);
  OK(cudaStreamIsCapturing(stream, &status));
  EXPECT_EQ(status, cudaStreamCaptureStatusInvalidated);
}

EMULATOR_TEST(Captures, DestroyingTheStreamEndsOne) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamDestroy(stream));
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(cudaStreamDestroy(stream), cudaErrorContextIsDestroyed);
}

EMULATOR_TEST(Captures, EventsBecomeEdges) {
  cudaStream_t origin = new_stream(cudaStreamNonBlocking);
  cudaStream_t branch = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = nullptr;
  OK(cudaEventCreate(&event));
  cudaGraph_t graph = nullptr;
  const auto make_follow = [&](cudaStream_t follower, cudaStream_t leader) {
    OK(cudaEventRecord(event, leader));
    OK(cudaStreamWaitEvent(follower, event));
  };
  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  make_follow(branch, origin);
  for (cudaStream_t stream : {origin, branch}) OK(launch(assert_below, {.stream = stream}, 1));
  make_follow(origin, branch);
  OK(launch(assert_below, {.stream = origin}, 1));
  OK(cudaStreamEndCapture(origin, &graph));
  std::array<cudaGraphNode_t, 4> nodes{};
  std::size_t count = nodes.size();
  OK(cudaGraphGetNodes(graph, nodes.data(), &count));
  ASSERT_EQ(count, 3U);
  for (const auto& [node, dependencies] : {std::pair(nodes[1], 0U), std::pair(nodes[2], 2U)}) {
#if CUDART_VERSION >= 13000
    OK(cudaGraphNodeGetDependencies(node, nullptr, nullptr, &count));
#else
    OK(cudaGraphNodeGetDependencies(node, nullptr, &count));
#endif
    EXPECT_EQ(count, dependencies);
  }
}

EMULATOR_TEST(Callbacks, AfterAFaultOnlyAStreamCallbackRunsAndItGetsTheError) {
  load_kernels_eagerly();
  static std::atomic<cudaError_t> status = cudaSuccess;
  static std::atomic<bool> host_function_ran = false;
  const Gate gate(nullptr);
  OK(launch(poke, {}, nullptr, 0, 7));
  OK(cudaLaunchHostFunc(nullptr, [](void*) { host_function_ran = true; }, nullptr));
  OK(cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t got, void*) { status = got; }, nullptr, 0));
  gate.open();
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(status, cudaErrorIllegalAddress);
  EXPECT_FALSE(host_function_ran);
}

EMULATOR_TEST(Peers, AccessLastsFromEnablingToDisabling) {
  OK(cudaSetDevice(1));
  char* remote = zeros<char>(4);
  OK(cudaSetDevice(0));
  OK(cudaDeviceEnablePeerAccess(1, 0));
  OK(launch(poke, {}, remote, 0, 7));
  EXPECT_EQ(download(remote, 1)[0], 7);
  OK(cudaDeviceDisablePeerAccess(1));
  OK(launch(poke, {}, remote, 0, 8));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

EMULATOR_TEST(Reset, DropsMemoryAndStreamsAndLeavesAWorkingContext) {
  char* old_memory = zeros<char>(4);
  cudaStream_t old_stream = new_stream(cudaStreamDefault);
  OK(cudaDeviceReset());
  EXPECT_EQ(cudaFree(old_memory), cudaErrorInvalidValue);
  EXPECT_EQ(cudaStreamQuery(old_stream), cudaErrorInvalidResourceHandle);
  OK(launch(poke, {}, zeros<char>(4), 0, 7));
  OK(cudaDeviceSynchronize());
}

}  // namespace
