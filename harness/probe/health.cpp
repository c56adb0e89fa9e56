#include "harness/probe/health.h"

#include <vector>

#include "harness/probe/device_array.h"
#include "harness/probe/health_kernel.h"
#include "harness/probe/tracer.h"

namespace gpufault::probe {
namespace {

// Other users hold the GPU, or its memory. That is no fault of the GPU or the driver.
bool means_busy(int code) {
  return code == cudaErrorDevicesUnavailable || code == cudaErrorMemoryAllocation ||
         code == cudaErrorDeviceAlreadyInUse || code == cudaErrorMpsMaxClientsReached;
}

// Here a failed set-up call is the GPU's doing, not the case's.
template <typename Steps>
void blame_gpu_for(const Steps& steps) {
  try {
    steps();
  } catch (const Stop&) {
    const bool busy = means_busy(trace().calls.at(trace().call_count - 1).code);
    throw Stop{busy ? wire::Ending::kBusy : wire::Ending::kUnhealthy};
  }
}

}  // namespace

cudaStream_t create_context(Schedule schedule) {
  // In the order of Schedule. The call overwrites the flags of a context that already exists.
  constexpr std::array kFlags{cudaDeviceScheduleAuto, cudaDeviceScheduleSpin,
                              cudaDeviceScheduleYield, cudaDeviceScheduleBlockingSync};
  blame_gpu_for([] { PROBE_SETUP(cudaSetDevice(0)); });
  if (schedule != Schedule::kAuto) {
    PROBE_SETUP(cudaSetDeviceFlags(kFlags.at(static_cast<std::size_t>(schedule))));
  }
  cudaStream_t stream = nullptr;
  blame_gpu_for([&] { PROBE_SETUP(cudaStreamCreate(&stream)); });
  return stream;
}

void prove_kernels_run(cudaStream_t stream) {
  blame_gpu_for([&] {
    const DeviceArray<int> squares(kHealthThreads, -1);
    PROBE_SETUP(launch_health_kernel(squares.get(), stream));
    PROBE_SETUP(cudaStreamSynchronize(stream));
    const std::vector<int> values = squares.read();
    for (int index = 0; index < kHealthThreads; ++index) {
      if (values[index] != index * index) {
        stop(wire::Ending::kUnhealthy, "a correct kernel computed wrong values");
      }
    }
  });
}

void check_context(bool had_context) {
  // The last-error slot is not the context: clear it, so that only the context can answer.
  PROBE_CALL(CallRole::kCheck, cudaGetLastError());
  const bool free_fails = PROBE_CALL(CallRole::kCheck, cudaFree(nullptr)) != cudaSuccess;
  const bool sync_fails = PROBE_CALL(CallRole::kCheck, cudaDeviceSynchronize()) != cudaSuccess;
  const ContextState if_failing = had_context ? ContextState::kLost : ContextState::kAbsent;
  trace().context = free_fails && sync_fails ? if_failing : ContextState::kAlive;
}

}  // namespace gpufault::probe
