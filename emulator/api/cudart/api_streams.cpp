#include "emulator/api/cudart/entry.h"
#include "emulator/api/launch_attributes.h"
#include "emulator/api/streams.h"

using namespace gpufault::emulator;

namespace {

const Stream& queried_stream(cudaStream_t handle, const void* out) {
  return stream_to_query(stream_of(handle), out);
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return with_context([&](Context& context) { create_stream(pStream, context, flags, priority); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  const ApiCall call;
  return cudaStreamCreateWithPriority(pStream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  const ApiCall call;
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_context([&](Context&) { destroy_stream(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_driver([&] { return synchronize_stream(stream_of(stream)); });
}
PER_THREAD_VARIANT(cudaStreamSynchronize, _ptsz)

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_driver([&] { return query_stream(stream_of(stream)); });
}
PER_THREAD_VARIANT(cudaStreamQuery, _ptsz)

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return with_context([&](Context&) {
    set_optional_output(leastPriority, kLeastPriority);
    set_optional_output(greatestPriority, kGreatestPriority);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return with_context([&](Context&) { *priority = queried_stream(hStream, priority).priority; });
}
PER_THREAD_VARIANT(cudaStreamGetPriority, _ptsz)

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return with_context([&](Context&) { *flags = flags_of(queried_stream(hStream, flags)); });
}
PER_THREAD_VARIANT(cudaStreamGetFlags, _ptsz)

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
  return with_context([&](Context&) {
    *streamId = to_cuda<unsigned long long>(queried_stream(hStream, streamId));
  });
}
PER_THREAD_VARIANT(cudaStreamGetId, _ptsz)

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return with_context([&](Context&) {
    *device = system().ordinal_of(queried_stream(hStream, device).context().device());
  });
}
PER_THREAD_VARIANT(cudaStreamGetDevice, _ptsz)
#endif
