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
    if (system().captures.of(doomed)) not_emulated("destroying a stream that is capturing");
    doomed.close();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_driver([&] {
    const Stream& queue = stream_of(stream);
    system().captures.forbid_waiting_on(queue);
    return queue.context().wait_for(queue.context().pending_work(queue));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_driver([&] {
    const Stream& queue = stream_of(stream);
    system().captures.forbid_waiting_on(queue);
    return queue.context().poll(queue.context().pending_work(queue));
  });
}
