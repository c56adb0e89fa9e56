#include "emulator/api/graphs.h"

#include "emulator/api/call.h"

namespace gpufault::emulator {

void instantiate_graph(cudaGraphExec_t* out, Context& context, cudaGraph_t graph,
                       unsigned long long flags) {
  constexpr unsigned long long kKnown = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                        cudaGraphInstantiateFlagDeviceLaunch |
                                        cudaGraphInstantiateFlagUseNodePriority;
  const bool frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  if (out == nullptr || (flags & ~kKnown) != 0) fail(Status::kInvalidValue);
  const std::shared_ptr<Graph> source = object_of<Graph>(graph);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
    require(!frees_on_launch);
    not_emulated("a graph that a kernel can launch (cudaGraphInstantiateFlagDeviceLaunch)");
  }
  system().captures.forbid_unsafe_call();
  GraphExec& executable = GraphExec::instantiate(*source, context);
  executable.frees_on_launch = frees_on_launch;
  executable.uses_node_priority = (flags & cudaGraphInstantiateFlagUseNodePriority) != 0;
  *out = to_cuda<cudaGraphExec_t>(executable);
}

Status launch_graph(cudaGraphExec_t graph, Stream& stream) {
  object_of<GraphExec>(graph)->launch(stream);
  return finish_launch(stream);
}

void destroy_graph(cudaGraph_t graph) {
  const std::shared_ptr<Graph> target = object_of<Graph>(graph);
  require(!target->is_being_captured, Status::kIllegalState, "the graph is still being captured");
  destroy<Graph>(graph);
}

}  // namespace gpufault::emulator
