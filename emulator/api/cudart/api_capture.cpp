// Capturing a stream's work into a graph.
#include <utility>

#include "emulator/api/cudart/entry.h"
#include "emulator/api/streams.h"
#include "emulator/core/work/graph.h"

using namespace gpufault::emulator;

namespace {

struct CaptureInfo {
  cudaStreamCaptureStatus* status;
  unsigned long long* id;
  cudaGraph_t* graph;
  const cudaGraphNode_t** dependencies;
  size_t* dependency_count;
};

// Returns the stream, for a caller with more to say.
const Stream& describe_capture(cudaStream_t handle, const CaptureInfo& out) {
  set_output(out.status, cudaStreamCaptureStatusNone);
  const Stream& stream = stream_of(handle);
  *out.status = capture_status_of(stream);
  if (*out.status != cudaStreamCaptureStatusActive) return stream;
  set_optional_output(out.id, stream.capture->id);
  set_optional_output(out.graph, to_cuda<cudaGraph_t>(*stream.capture->graph));
  set_optional_output(out.dependencies,
                      reinterpret_cast<const cudaGraphNode_t*>(stream.capture_dependencies.data()));
  set_optional_output(out.dependency_count, stream.capture_dependencies.size());
  return stream;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_context(
      [&](Context&) { system().captures.begin(stream_of(stream), checked_capture_mode(mode)); });
}
PER_THREAD_VARIANT(cudaStreamBeginCapture, _ptsz)

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return with_context([&](Context&) { end_capture(stream_of(stream), pGraph); });
}
PER_THREAD_VARIANT(cudaStreamEndCapture, _ptsz)

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return with_driver([&] {
    require(mode != nullptr);
    *mode = static_cast<cudaStreamCaptureMode>(
        std::exchange(host_thread().capture_mode, static_cast<CaptureMode>(*mode)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return with_context([&](Context&) { describe_capture(stream, {.status = pCaptureStatus}); });
}
PER_THREAD_VARIANT(cudaStreamIsCapturing, _ptsz)

#if CUDART_VERSION >= 13000

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
                                     const cudaGraphEdgeData** edgeData_out,
                                     size_t* numDependencies_out) {
  return with_context([&](Context&) {
    require(edgeData_out == nullptr || dependencies_out != nullptr);
    const CaptureInfo info{captureStatus_out, id_out, graph_out, dependencies_out,
                           numDependencies_out};
    const Stream& queue = describe_capture(stream, info);
    // Every edge is of the default type, whose data is all zeros.
    static const std::vector<cudaGraphEdgeData>& plain = *new std::vector<cudaGraphEdgeData>(4096);
    if (edgeData_out != nullptr && queue.capture_dependencies.size() > plain.size()) {
      not_emulated("the edge data of a capturing stream with over 4096 dependencies");
    }
    set_optional_output(edgeData_out, plain.data());
  });
}

#else

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
                                     size_t* numDependencies_out) {
  return with_context([&](Context&) {
    describe_capture(stream,
                     {captureStatus_out, id_out, graph_out, dependencies_out, numDependencies_out});
  });
}

#endif
PER_THREAD_VARIANT(cudaStreamGetCaptureInfo, _ptsz)
