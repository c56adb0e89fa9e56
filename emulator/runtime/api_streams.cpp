#include "emulator/runtime/entry.h"

using namespace gpufault::emulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return with_context([&](Context& context) {
    require(pStream != nullptr && flags <= cudaStreamNonBlocking);
    *pStream = reinterpret_cast<cudaStream_t>(&context.add_stream(flags == cudaStreamDefault));
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_context([&](Context& context) {
    Stream& doomed = stream_of(stream);
    require(&doomed != &context.legacy_stream(), cudaErrorInvalidResourceHandle);
    doomed.close();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_driver([&] {
    const Stream& queue = stream_of(stream);
    return queue.context().wait_for(queue.context().pending_work(queue));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_driver([&] {
    const Stream& queue = stream_of(stream);
    return queue.context().poll(queue.context().pending_work(queue));
  });
}
