// Building a graph by hand, and listing its nodes.
#include <algorithm>
#include <span>
#include <utility>

#include "emulator/api/cudart/copies.h"
#include "emulator/api/cudart/entry.h"
#include "emulator/api/cudart/kernels.h"
#include "emulator/api/graphs.h"
#include "emulator/core/work/graph_exec.h"

using namespace gpufault::emulator;

namespace {

// With no array, a query gives the count. Otherwise it fills the array, and pads it with nulls.
void list_nodes(const std::vector<Node*>& nodes, cudaGraphNode_t* out, size_t* count) {
  if (count == nullptr) fail(Status::kInvalidValue, "the pointer for the count is null");
  for (size_t index = 0; out != nullptr && index < *count; ++index)
    out[index] = index < nodes.size() ? to_cuda<cudaGraphNode_t>(*nodes[index]) : nullptr;
  *count = out != nullptr ? std::min(*count, nodes.size()) : nodes.size();
}

std::vector<Node*> nodes_in(const Graph& graph, const cudaGraphNode_t* nodes, size_t count) {
  require(nodes != nullptr || count == 0, "the list of nodes is null");
  std::vector<Handle> handles;
  // Each is checked in turn, so that a count that is too large stops at the list's end.
  for (cudaGraphNode_t node : std::span(nodes, count))
    handles.push_back(object_of<Node>(node)->handle());
  return graph.nodes_at(handles);
}

void add_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
               size_t count) {
  const std::shared_ptr<Graph> graph = object_of<Graph>(handle);
  const std::vector<Node*> sources = nodes_in(*graph, from, count);
  const std::vector<Node*> targets = nodes_in(*graph, to, count);
  std::vector<Edge> edges(count);
  for (size_t index = 0; index < count; ++index) edges[index] = {sources[index], targets[index]};
  graph->add_edges(edges);
}

// `make` gives the node's operation.
cudaError_t add_node(cudaGraphNode_t* out, cudaGraph_t handle, const cudaGraphNode_t* dependencies,
                     size_t count, const auto& make, const char* name = __builtin_FUNCTION()) {
  const auto add = [&](Context&) {
    const std::shared_ptr<Graph> graph = object_of<Graph>(handle);
    const std::vector<Node*> earlier = nodes_in(*graph, dependencies, count);
    require(out != nullptr, "the pointer for the result is null");
    *out = to_cuda<cudaGraphNode_t>(graph->add({make()}, earlier));
  };
  return with_context(add, name);
}

// Returns `old`, a kernel with its attributes, as a launch with these parameters.
KernelWork with_parameters(const Work& old, const cudaKernelNodeParams* parameters) {
  if (old.as<KernelWork>() == nullptr) fail(Status::kInvalidValue, "the node is of another type");
  if (parameters == nullptr) fail(Status::kInvalidValue);
  KernelWork work = *old.as<KernelWork>();
  work.context = &current_context();
  work.function = parameters->func;
  return kRuntimeLaunches.prepare(
      std::move(work), {parameters->gridDim, parameters->blockDim, parameters->sharedMemBytes},
      {parameters->kernelParams, parameters->extra});
}

CopyWork copy_node(const Copy& copy) {
  require(!copy.extent.is_empty(), "a node cannot copy nothing");
  return {copy, system()};
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return with_context([&](Context& context) {
    require(pGraph != nullptr && flags == 0);
    *pGraph = to_cuda<cudaGraph_t>(*Graph::create(system().handles, context));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return with_context([&](Context&) { destroy_graph(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return with_context([&](Context& context) {
    require(pGraphClone != nullptr);
    *pGraphClone = to_cuda<cudaGraph_t>(*object_of<Graph>(originalGraph)->clone(context));
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return with_context(
      [&](Context&) { list_nodes(object_of<Graph>(graph)->nodes(), nodes, numNodes); });
}

// CUDA 13 added a parameter for each edge's data. An edge of the default type has all zeros.
#if CUDART_VERSION >= 13000
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         cudaGraphEdgeData* edgeData, size_t* pNumDependencies) {
  return with_context([&](Context&) {
    list_nodes(object_of<Node>(node)->dependencies, pDependencies, pNumDependencies);
    require(edgeData == nullptr || pDependencies != nullptr);
    if (edgeData != nullptr) std::fill_n(edgeData, *pNumDependencies, cudaGraphEdgeData{});
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                     size_t numDependencies) {
  return with_context([&](Context&) {
    for (const auto& edge : std::span(edgeData, edgeData != nullptr ? numDependencies : 0)) {
      if (edge.type != 0 || edge.from_port != 0 || edge.to_port != 0)
        not_emulated("programmatic dependencies between a graph's nodes", "use ordinary edges");
    }
    add_edges(graph, from, to, numDependencies);
  });
}
#else
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         size_t* pNumDependencies) {
  return with_context([&](Context&) {
    list_nodes(object_of<Node>(node)->dependencies, pDependencies, pNumDependencies);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t numDependencies) {
  return with_context([&](Context&) { add_edges(graph, from, to, numDependencies); });
}
#endif

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies, size_t numDependencies) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [] { return EmptyWork{}; });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                 const cudaHostNodeParams* pNodeParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&] {
    if (pNodeParams == nullptr || pNodeParams->fn == nullptr) fail(Status::kInvalidValue);
    return HostWork{.function = pNodeParams->fn, .argument = pNodeParams->userData};
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms* pCopyParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  [&] { return copy_node(copy_of(pCopyParams)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     void* dst, const void* src, size_t count,
                                     cudaMemcpyKind kind) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  [&] { return copy_node(linear_copy(dst, src, count, kind)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemsetParams* pMemsetParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&] {
    if (pMemsetParams == nullptr) fail(Status::kInvalidValue);
    const auto& [to, pitch, value, element_bytes, width, height] = *pMemsetParams;
    const Extent extent{saturating_product(width, element_bytes), height};
    require(!extent.is_empty(), "a node cannot set nothing");
    return MemsetWork({address_of(to), value, extent, {pitch}, element_bytes}, system());
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaKernelNodeParams* pNodeParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  [&] { return with_parameters({KernelWork{}}, pNodeParams); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
  return with_context([&](Context&) {
    Work& work = object_of<Node>(node)->work;
    work.operation = with_parameters(work, pNodeParams);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return with_context([&](Context& context) {
    Work& work = object_of<GraphExec>(hGraphExec)->node_at(object_of<Node>(node)->handle()).work;
    KernelWork changed = with_parameters(work, pNodeParams);
    require(work.as<KernelWork>()->context == &context, "the node belongs to another device");
    work = {std::move(changed)};
  });
}
