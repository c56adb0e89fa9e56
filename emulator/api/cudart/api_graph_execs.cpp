// Instantiating, updating and launching executable graphs.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/graphs.h"
#include "emulator/core/work/graph_exec.h"

using namespace gpufault::emulator;

namespace {

cudaGraphExecUpdateResult result_of(UpdateFailure::Cause cause) {
  switch (cause) {
    case UpdateFailure::Cause::kTopology:
      return cudaGraphExecUpdateErrorTopologyChanged;
    case UpdateFailure::Cause::kNodeType:
      return cudaGraphExecUpdateErrorNodeTypeChanged;
    case UpdateFailure::Cause::kContext:
      return cudaGraphExecUpdateErrorUnsupportedFunctionChange;
    case UpdateFailure::Cause::kParameters:
      return cudaGraphExecUpdateErrorParametersChanged;
    case UpdateFailure::Cause::kAttributes:
      return cudaGraphExecUpdateErrorAttributesChanged;
    case UpdateFailure::Cause::kNone:
      break;
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return with_context(
      [&](Context& context) { instantiate_graph(pGraphExec, context, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
  const ApiCall call;
  return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return with_context([&](Context&) { destroy<GraphExec>(graphExec); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return with_context([&](Context&) {
    set_output(resultInfo, {.result = cudaGraphExecUpdateError});
    const UpdateFailure failure =
        object_of<GraphExec>(hGraphExec)->update(*object_of<Graph>(hGraph));
    *resultInfo = {.result = result_of(failure.cause),
                   .errorNode = to_cuda<cudaGraphNode_t>(failure.node),
                   .errorFromNode = to_cuda<cudaGraphNode_t>(failure.dependency)};
    require(failure.cause == UpdateFailure::Cause::kNone, Status::kGraphUpdateFailure);
  });
}

// An emulated graph needs no uploading, so this only checks its arguments.
cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return with_context([&](Context&) {
    object_of<GraphExec>(graphExec);
    system().captures.forbid_waiting_on(stream_of(stream));
  });
}
PER_THREAD_VARIANT(cudaGraphUpload, _ptsz)

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return with_context([&](Context&) { return launch_graph(graphExec, stream_of(stream)); });
}
PER_THREAD_VARIANT(cudaGraphLaunch, _ptsz)
