// Streams, and capturing their work into a graph.
#include <utility>

#include "emulator/api/driver/entry.h"
#include "emulator/api/launch_attributes.h"
#include "emulator/api/streams.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

CUresult cuStreamCreate(CUstream* phStream, unsigned Flags) {
  return with_context(
      [&](Context& context) { create_stream(phStream, context, Flags, kLeastPriority); });
}

CUresult cuStreamCreateWithPriority(CUstream* phStream, unsigned flags, int priority) {
  return with_context([&](Context& context) { create_stream(phStream, context, flags, priority); });
}

CUresult cuStreamDestroy(CUstream hStream) {
  return with_driver([&] { destroy_stream(hStream); });
}

CUresult cuStreamSynchronize(CUstream hStream) {
  return with_driver([&] { return synchronize_stream(stream_of(hStream)); });
}
PER_THREAD_VARIANT(cuStreamSynchronize, _ptsz)

CUresult cuStreamQuery(CUstream hStream) {
  return with_driver([&] { return query_stream(stream_of(hStream)); });
}
PER_THREAD_VARIANT(cuStreamQuery, _ptsz)

CUresult cuStreamGetPriority(CUstream hStream, int* priority) {
  return with_driver([&] { *priority = stream_to_query(live_stream(hStream), priority).priority; });
}
PER_THREAD_VARIANT(cuStreamGetPriority, _ptsz)

CUresult cuStreamGetFlags(CUstream hStream, unsigned* flags) {
  return with_driver([&] { *flags = flags_of(stream_to_query(live_stream(hStream), flags)); });
}
PER_THREAD_VARIANT(cuStreamGetFlags, _ptsz)

CUresult cuStreamGetId(CUstream hStream, unsigned long long* streamId) {
  return with_driver([&] {
    *streamId = to_cuda<unsigned long long>(stream_to_query(live_stream(hStream), streamId));
  });
}
PER_THREAD_VARIANT(cuStreamGetId, _ptsz)

CUresult cuStreamGetCtx(CUstream hStream, CUcontext* pctx) {
  return with_driver([&] { set_output(pctx, to_cuda<CUcontext>(stream_of(hStream).context())); });
}
PER_THREAD_VARIANT(cuStreamGetCtx, _ptsz)

#if CUDA_VERSION >= 12080
CUresult cuStreamGetDevice(CUstream hStream, CUdevice* device) {
  return with_driver(
      [&] { set_output(device, system().ordinal_of(stream_of(hStream).context().device())); });
}
PER_THREAD_VARIANT(cuStreamGetDevice, _ptsz)
#endif

CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void* userData) {
  return with_driver([&] { add_host_function(live_stream(hStream), fn, userData); });
}
PER_THREAD_VARIANT(cuLaunchHostFunc, _ptsz)

CUresult cuStreamAddCallback(CUstream hStream, CUstreamCallback callback, void* userData,
                             unsigned flags) {
  return with_driver([&] {
    require(callback != nullptr);
    add_callback(live_stream(hStream),
                 {[=](Status status) { callback(hStream, to_result(status), userData); }}, flags);
  });
}
PER_THREAD_VARIANT(cuStreamAddCallback, _ptsz)

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode) {
  return with_driver(
      [&] { system().captures.begin(live_stream(hStream), checked_capture_mode(mode)); });
}
PER_THREAD_VARIANT(cuStreamBeginCapture, _ptsz)

CUresult cuStreamEndCapture(CUstream hStream, CUgraph* phGraph) {
  return with_driver([&] { end_capture(live_stream(hStream), phGraph); });
}
PER_THREAD_VARIANT(cuStreamEndCapture, _ptsz)

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus* captureStatus) {
  return with_driver([&] {
    set_output(captureStatus,
               static_cast<CUstreamCaptureStatus>(capture_status_of(live_stream(hStream))));
  });
}
PER_THREAD_VARIANT(cuStreamIsCapturing, _ptsz)

// The mode belongs to the thread, so a cuInit that found no device will do.
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  const ApiCall call;
  return to_result(run_call([&] {
    require(mode != nullptr);
    *mode = static_cast<CUstreamCaptureMode>(
        std::exchange(host_thread().capture_mode, static_cast<CaptureMode>(*mode)));
  }));
}
