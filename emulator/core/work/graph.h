// A graph that a program builds or captures. Callers must hold the monitor's lock, and the methods
// throw ApiError.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "emulator/core/base/handles.h"
#include "emulator/core/work/work.h"

namespace gpufault::emulator {

class Graph;

class Node : public Resource {
 public:
  static constexpr HandleKind kKind = HandleKind::kGraphNode;

  Node(Graph& owner, Work its_work) : graph(owner), work(std::move(its_work)) {}

  Graph& graph;
  Work work;
  std::vector<Node*> dependencies;
};

struct Edge {
  Node* from = nullptr;
  Node* to = nullptr;
};

class Graph : public Resource {
 public:
  static constexpr HandleKind kKind = HandleKind::kGraph;

  explicit Graph(Handles& handles) : handles_(handles) {}
  static std::shared_ptr<Graph> create(Handles& handles, const Context& owner);
  [[nodiscard]] std::shared_ptr<Graph> clone(const Context& owner) const;

  Node& add(Work work, const std::vector<Node*>& dependencies);
  // Changes nothing unless every edge is valid.
  void add_edges(const std::vector<Edge>& edges);

  // Throws unless each handle is of a node of this graph.
  [[nodiscard]] std::vector<Node*> nodes_at(const std::vector<Handle>& handles) const;
  // Nodes are listed in the order in which they were added.
  [[nodiscard]] const std::vector<Node*>& nodes() const { return nodes_; }
  [[nodiscard]] std::vector<Edge> edges() const;
  // A graph that allocates or frees owns addresses, so it cannot be copied.
  [[nodiscard]] bool owns_memory() const;

  bool is_being_captured = false;
  Handle last_executable{};

 private:
  void on_destroy(Handles& handles) override;

  Handles& handles_;
  std::vector<Node*> nodes_;  // Their handles own them.
};

}  // namespace gpufault::emulator
