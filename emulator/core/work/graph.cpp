#include "emulator/core/work/graph.h"

#include <algorithm>
#include <map>
#include <set>

namespace gpufault::emulator {
namespace {

bool exists(const Edge& edge) { return std::ranges::count(edge.to->dependencies, edge.from) > 0; }

bool are_distinct(const std::vector<Edge>& edges) {
  std::set<std::pair<Node*, Node*>> seen;
  return std::ranges::all_of(
      edges, [&](const Edge& edge) { return seen.emplace(edge.from, edge.to).second; });
}

}  // namespace

std::shared_ptr<Graph> Graph::create(Handles& handles, const Context& owner) {
  auto graph = std::make_shared<Graph>(handles);
  handles.add(graph, &owner);
  return graph;
}

std::shared_ptr<Graph> Graph::clone(const Context& owner) const {
  require(!owns_memory(), Status::kNotSupported, "the graph allocates or frees memory");
  std::shared_ptr<Graph> copy = create(handles_, owner);
  std::map<const Node*, Node*> copies;
  for (const Node* node : nodes_) copies[node] = &copy->add(node->work, {});
  for (const auto& [from, to] : edges()) copies[to]->dependencies.push_back(copies[from]);
  return copy;
}

Node& Graph::add(Work work, const std::vector<Node*>& dependencies) {
  require(std::set(dependencies.begin(), dependencies.end()).size() == dependencies.size(),
          "a dependency is listed twice");
  Node& node = handles_.add(std::make_shared<Node>(*this, std::move(work)), nullptr);
  node.dependencies = dependencies;
  nodes_.push_back(&node);
  return node;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it changes the graph's nodes
void Graph::add_edges(const std::vector<Edge>& edges) {
  require(are_distinct(edges) && std::ranges::none_of(edges, exists), "the edge exists already");
  require(std::ranges::none_of(edges, [](const Edge& edge) { return edge.from == edge.to; }),
          "a node cannot depend on itself");
  for (const auto& [from, to] : edges) to->dependencies.push_back(from);
}

std::vector<Node*> Graph::nodes_at(const std::vector<Handle>& handles) const {
  std::vector<Node*> found;
  for (const Handle handle : handles) {
    found.push_back(handles_.get<Node>(handle).get());
    require(&found.back()->graph == this, "the node belongs to another graph");
  }
  return found;
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> all;
  for (Node* to : nodes_) {
    for (Node* from : to->dependencies) all.push_back({.from = from, .to = to});
  }
  return all;
}

bool Graph::owns_memory() const {
  return std::ranges::any_of(nodes_, [](const Node* node) {
    return node->work.as<AllocationWork>() != nullptr || node->work.as<FreeWork>() != nullptr;
  });
}

void Graph::on_destroy(Handles& handles) {
  for (const Node* node : std::exchange(nodes_, {})) handles.destroy(node->handle());
}

}  // namespace gpufault::emulator
