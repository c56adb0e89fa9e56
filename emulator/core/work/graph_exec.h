// An executable graph is a snapshot of a graph. Callers must hold the monitor's lock, and the
// functions throw ApiError.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "emulator/core/work/graph.h"
#include "emulator/core/work/stream.h"

namespace gpufault::emulator {

struct ExecNode {
  Handle node{};  // the node that this was made from, by which the program names it
  Work work;
  std::vector<std::size_t> dependencies;  // indices among the nodes of the same graph
};

// Returns the nodes' indices in the order in which a launch queues them. Throws if there is a
// cycle.
std::vector<std::size_t> launch_order(const std::vector<ExecNode>& nodes);

// Why a graph cannot take the place of an instantiated one.
struct UpdateFailure {
  enum class Cause : std::uint8_t {
    kNone,
    kTopology,
    kNodeType,
    kContext,
    kParameters,
    kAttributes
  };
  Cause cause = Cause::kNone;
  Handle node{};
  Handle dependency{};
};

struct GraphExec : Resource {
  static constexpr HandleKind kKind = HandleKind::kGraphExec;

  static GraphExec& instantiate(Graph& graph, const Context& owner);

  // The nodes run one at a time in the stream, behind any earlier launch of this graph.
  void launch(Stream& stream);

  // Takes the work of the graph's nodes, unless it returns a cause of failure.
  UpdateFailure update(const Graph& graph);
  ExecNode& node_at(Handle node);

  std::vector<ExecNode> nodes;
  bool frees_on_launch = false;  // A launch first frees what the last one left allocated.
  bool uses_node_priority = false;
  StreamPosition last_launch;
  std::uint64_t launches = 0;
};

}  // namespace gpufault::emulator
