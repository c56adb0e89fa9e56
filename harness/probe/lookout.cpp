// What is made here is left to the end of the process, since the context may be dead by then.
#include "harness/probe/lookout.h"

#include "harness/probe/health_kernel.h"
#include "harness/probe/poll_pacer.h"

#define LOOK(...) PROBE_CALL(CallRole::kLater, __VA_ARGS__)

namespace gpufault::probe {
namespace {

// With PollPacer::kMostPolls, the malloc observer takes at most 1 MiB, or 2 with padding.
constexpr std::size_t kSmallBytes = 256;

void note_completion(cudaError_t result) {
  if (result == cudaSuccess) trace().completed_ns = trace().recorded_calls().back().end_ns;
}

cudaError_t launch_empty(cudaStream_t stream) {
  return traced(CallRole::kLater, {.name = "empty<<<"}, [&] { launch_empty_kernel(stream); });
}

}  // namespace

Lookout::~Lookout() {
  signal_ = Signal::kLeave;
  if (other_thread_.joinable()) other_thread_.join();
}

// Static, since a stream may still call back after the bound, and after this object has gone.
Lookout::Visit& Lookout::visit() {
  static Visit only;
  return only;
}

void Lookout::prepare() {
  const unsigned blocks = settings_.schedule == Schedule::kBlockingSync ? cudaEventBlockingSync : 0;
  switch (settings_.observer) {
    case Observer::kEventSync:
    case Observer::kEventQuery:
      PROBE_SETUP(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming | blocks));
      PROBE_SETUP(cudaEventRecord(event_, stream_));
      break;
    case Observer::kMemcpy:
      PROBE_SETUP(cudaMalloc(&on_device_, kSmallBytes));
      PROBE_SETUP(cudaMallocHost(&on_host_, kSmallBytes));
      PROBE_SETUP(cudaMemcpy(on_host_, on_device_, kSmallBytes, cudaMemcpyDeviceToHost));
      break;
    case Observer::kMalloc:
    case Observer::kFree:
      PROBE_SETUP(cudaMalloc(&on_device_, kSmallBytes));
      break;
    case Observer::kNextLaunch:
      PROBE_SETUP(launch_empty_kernel(stream_));
      break;
    case Observer::kOtherStream:
      PROBE_SETUP(cudaStreamCreateWithFlags(&other_stream_, cudaStreamNonBlocking));
      break;
    case Observer::kCallback:
    case Observer::kHostFunc:  // the driver starts its thread for these on first use
      PROBE_SETUP(cudaLaunchHostFunc(stream_, [](void*) {}, nullptr));
      break;
    default:
      break;
  }
  PROBE_SETUP(cudaStreamSynchronize(stream_));
  if (settings_.observer == Observer::kOtherThread) start_other_thread();
  if (settings_.innocent_calls) hold_stream();
  start_ns_ = now_ns();
}

// A delay in the kernel would only make it likely that the host gets there first.
void Lookout::hold_stream() {
  PROBE_SETUP(cudaMalloc(&innocent_buffer_, kSmallBytes));
  PROBE_SETUP(cudaMemsetAsync(innocent_buffer_, 0, kSmallBytes, stream_));
  PROBE_SETUP(cudaStreamSynchronize(stream_));
  hold_.emplace(stream_);
}

// Both only queue work, and both would fail in a dead context.
void Lookout::make_innocent_calls() {
  if (!hold_) return;
  LOOK(cudaMemsetAsync(innocent_buffer_, 0, kSmallBytes, stream_));
  launch_empty(stream_);
  hold_->release();
  start_ns_ = now_ns();
}

void Lookout::start_other_thread() {
  other_thread_ = std::thread([this] {
    cudaSetDevice(0);  // a failure would show in the call below
    signal_ = Signal::kReady;
    while (signal_ == Signal::kReady) std::this_thread::yield();
    if (signal_ == Signal::kLook) note_completion(LOOK(cudaStreamSynchronize(stream_)));
  });
  while (signal_ == Signal::kStarting) std::this_thread::yield();
}

std::int64_t Lookout::due_ns() const { return start_ns_ + (settings_.delay_us * 1000LL); }

std::int64_t Lookout::deadline_ns() const { return due_ns() + (settings_.bound_ms * 1'000'000LL); }

template <typename Poll>
void Lookout::poll(const Poll& once) const {
  const bool success_is_news = sees_completion(settings_.observer);
  for (PollPacer pacer(due_ns(), deadline_ns()); pacer.wait_for_turn();) {
    const cudaError_t result = once();
    if (result == cudaErrorNotReady || (result == cudaSuccess && !success_is_news)) continue;
    note_completion(result);
    return;
  }
}

// The visitor reads the clock itself, so this thread is free to yield to it.
void Lookout::await_visit(const char* visitor) const {
  while (visit().time_ns == 0 && now_ns() < deadline_ns()) std::this_thread::yield();
  if (const std::int64_t time_ns = visit().time_ns; time_ns != 0) {
    record(CallRole::kLater, {.name = visitor}, visit().status, time_ns, time_ns);
    note_completion(visit().status);
  }
}

void Lookout::look() {
  const auto on_callback = [](cudaStream_t, cudaError_t status, void*) {
    visit().status = status;
    visit().time_ns = now_ns();
  };
  const auto on_host_function = [](void*) { visit().time_ns = now_ns(); };
  if (event_ != nullptr && LOOK(cudaEventRecord(event_, stream_)) != cudaSuccess) return;
  switch (settings_.observer) {
    case Observer::kDeviceSync:
      note_completion(LOOK(cudaDeviceSynchronize()));
      break;
    case Observer::kStreamSync:
      note_completion(LOOK(cudaStreamSynchronize(stream_)));
      break;
    case Observer::kEventSync:
      note_completion(LOOK(cudaEventSynchronize(event_)));
      break;
    case Observer::kMemcpy:
      note_completion(LOOK(cudaMemcpy(on_host_, on_device_, kSmallBytes, cudaMemcpyDeviceToHost)));
      break;
    case Observer::kFree:
      note_completion(LOOK(cudaFree(on_device_)));
      break;
    case Observer::kStreamQuery:
      poll([&] { return LOOK(cudaStreamQuery(stream_)); });
      break;
    case Observer::kEventQuery:
      poll([&] { return LOOK(cudaEventQuery(event_)); });
      break;
    case Observer::kLastError:
      poll([&] { return LOOK(cudaGetLastError()); });
      break;
    case Observer::kNextLaunch:
      poll([&] { return launch_empty(stream_); });
      break;
    case Observer::kMalloc:
      poll([&] { return LOOK(cudaMalloc(&on_device_, kSmallBytes)); });
      break;
    case Observer::kOtherStream:
      poll([&] { return LOOK(cudaStreamSynchronize(other_stream_)); });
      break;
    case Observer::kOtherThread:
      signal_ = Signal::kLook;
      other_thread_.join();
      break;
    case Observer::kCallback:
      if (LOOK(cudaStreamAddCallback(stream_, on_callback, nullptr, 0)) == cudaSuccess)
        await_visit("stream callback");
      break;
    case Observer::kHostFunc:
      if (LOOK(cudaLaunchHostFunc(stream_, on_host_function, nullptr)) == cudaSuccess)
        await_visit("host function");
      break;
  }
}

}  // namespace gpufault::probe
