#include "emulator/core/work/graph_exec.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "emulator/core/work/event.h"
#include "emulator/core/work/launch.h"
#include "emulator/core/work/process.h"

namespace gpufault::emulator {
namespace {

using Cause = UpdateFailure::Cause;

std::vector<ExecNode> snapshot_of(const Graph& graph) {
  std::map<const Node*, std::size_t> indices;
  std::vector<ExecNode> nodes;
  for (const Node* node : graph.nodes()) {
    indices[node] = nodes.size();
    nodes.push_back({.node = node->handle(), .work = node->work});
  }
  for (const auto& [from, to] : graph.edges()) {
    nodes[indices[to]].dependencies.push_back(indices[from]);
  }
  std::ignore = launch_order(nodes);
  return nodes;
}

void enqueue_nodes(const std::vector<ExecNode>& nodes, Stream& stream, std::uint64_t replay,
                   const std::shared_ptr<const CallSite>& call) {
  for (const std::size_t index : launch_order(nodes)) {
    const ExecNode& node = nodes[index];
    if (const auto* record = node.work.as<EventRecordWork>()) {
      enqueue_record(record->event, stream);
    } else if (const auto* wait = node.work.as<EventWaitWork>()) {
      enqueue_wait(wait->event, stream);
    } else {
      Work work = node.work;
      work.replay = replay;
      work.replayed_by = call;
      if (auto* kernel = std::get_if<KernelWork>(&work.operation)) apply_limits(*kernel);
      stream.enqueue(std::move(work));
    }
  }
}

Cause compare_work(const Work& old, const Work& fresh, bool uses_node_priority) {
  if (old.operation.index() != fresh.operation.index()) return Cause::kNodeType;
  if (const auto* kernel = old.as<KernelWork>()) {
    const KernelWork& other = *fresh.as<KernelWork>();
    if (kernel->context != other.context) return Cause::kContext;
    const bool keeps_priority = !uses_node_priority || kernel->priority == other.priority;
    if (kernel->launch.is_cooperative != other.launch.is_cooperative || !keeps_priority)
      return Cause::kAttributes;
  } else if (const auto* copy = old.as<CopyWork>()) {
    if (!copy->can_be_updated_to(*fresh.as<CopyWork>())) return Cause::kParameters;
  } else if (const auto* memset = old.as<MemsetWork>()) {
    if (!memset->can_be_updated_to(*fresh.as<MemsetWork>())) return Cause::kParameters;
  }
  return Cause::kNone;
}

// Nodes are paired in the order in which they were added, and so are each node's dependencies.
UpdateFailure compare_nodes(const std::vector<ExecNode>& old, const std::vector<ExecNode>& fresh,
                            bool uses_node_priority) {
  if (old.size() != fresh.size()) return {.cause = Cause::kTopology};
  for (std::size_t index = 0; index < old.size(); ++index) {
    const std::vector<std::size_t>& wanted = old[index].dependencies;
    const std::vector<std::size_t>& given = fresh[index].dependencies;
    if (wanted == given) continue;
    UpdateFailure failure{.cause = Cause::kTopology, .node = fresh[index].node};
    if (wanted.size() == given.size()) {
      failure.dependency = fresh[*std::ranges::mismatch(wanted, given).in2].node;
    }
    return failure;
  }
  for (std::size_t index = 0; index < old.size(); ++index) {
    const Cause cause = compare_work(old[index].work, fresh[index].work, uses_node_priority);
    if (cause != Cause::kNone) return {.cause = cause, .node = fresh[index].node};
  }
  return {};
}

}  // namespace

std::vector<std::size_t> launch_order(const std::vector<ExecNode>& nodes) {
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> unmet(nodes.size());
  std::set<std::size_t> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::size_t from : nodes[index].dependencies) dependents[from].push_back(index);
    unmet[index] = nodes[index].dependencies.size();
    if (unmet[index] == 0) ready.insert(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t to : dependents[order.back()]) {
      if (--unmet[to] == 0) ready.insert(to);
    }
  }
  require(order.size() == nodes.size(), "the graph has a cycle");
  return order;
}

GraphExec& GraphExec::instantiate(Graph& graph, const Context& owner) {
  Handles& handles = owner.process.handles;
  require(!graph.owns_memory() || !handles.find<GraphExec>(graph.last_executable),
          Status::kNotSupported,
          "a graph that allocates or frees memory can have only one executable graph at a time");
  const auto executable = std::make_shared<GraphExec>();
  executable->nodes = snapshot_of(graph);
  graph.last_executable = handles.add(executable, &owner).handle();
  return *executable;
}

void GraphExec::launch(Stream& stream) {
  stream.process().captures.forbid_waiting_on(stream);
  stream.context().require_alive();
  GraphMemory::prepare_launch(*this);
  std::vector<StreamPosition> after;
  if (last_launch.stream) after.push_back(last_launch);
  const StreamPosition start = stream.enqueue({EmptyWork{}}, std::move(after));
  enqueue_nodes(nodes, stream, ++launches, ask(&Hooks::call_site));
  last_launch = stream.enqueue({EmptyWork{}});
  notify(&Hooks::graph_launched, *this, start, last_launch);
}

UpdateFailure GraphExec::update(const Graph& graph) {
  const std::vector<ExecNode> fresh = snapshot_of(graph);
  const UpdateFailure failure = compare_nodes(nodes, fresh, uses_node_priority);
  if (failure.cause != Cause::kNone) return failure;
  for (std::size_t index = 0; index < nodes.size(); ++index) nodes[index].work = fresh[index].work;
  return {};
}

ExecNode& GraphExec::node_at(Handle node) {
  const auto found = std::ranges::find(nodes, node, &ExecNode::node);
  require(found != nodes.end(), "the node was not instantiated in this graph");
  return *found;
}

}  // namespace gpufault::emulator
