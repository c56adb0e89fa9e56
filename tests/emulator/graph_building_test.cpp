// Graphs that are built by hand, inspected and updated.
#include <gmock/gmock.h>

#include "tests/emulator/support.h"

namespace {

// CUDA 13 gave this call a parameter for the edges' data.
cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

// A graph whose kernel nodes each store a value in one cell.
struct PokeGraph {
  PokeGraph() { EXPECT_EQ(cudaGraphCreate(&graph, 0), cudaSuccess); }

  const cudaKernelNodeParams* storing(int wanted) {
    value = wanted;
    return &parameters;
  }

  cudaGraphNode_t add(int wanted) {
    cudaGraphNode_t node = nullptr;
    EXPECT_EQ(cudaGraphAddKernelNode(&node, graph, nullptr, 0, storing(wanted)), cudaSuccess);
    return node;
  }

  [[nodiscard]] int run(cudaGraphExec_t executable) const {
    EXPECT_EQ(cudaGraphLaunch(executable, nullptr), cudaSuccess);
    return download(cell, 1).front();
  }

  cudaGraph_t graph = nullptr;
  int* cell = zeros<int>(1);
  std::int64_t offset = 0;
  int value = 0;
  std::array<void*, 3> arguments{static_cast<void*>(&cell), &offset, &value};
  cudaKernelNodeParams parameters{reinterpret_cast<void*>(poke), 1, 1, 0, arguments.data()};
};

cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  EXPECT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
  return executable;
}

EMULATOR_TEST(BuiltGraphs, EdgesDecideTheOrderAndACycleIsRefused) {
  PokeGraph built;
  cudaGraphNode_t last = built.add(1);
  cudaGraphNode_t first = built.add(2);
  OK(add_edge(built.graph, first, last));
  EXPECT_EQ(add_edge(built.graph, first, last), cudaErrorInvalidValue);
  EXPECT_EQ(built.run(instantiated(built.graph)), 1);

  std::array<cudaGraphNode_t, 3> nodes{};
  std::size_t count = nodes.size();
  OK(cudaGraphGetNodes(built.graph, nodes.data(), &count));
  EXPECT_EQ(count, 2U);
  EXPECT_THAT(nodes, testing::ElementsAre(last, first, nullptr));

  cudaGraphExec_t executable = nullptr;
  OK(add_edge(built.graph, last, first));
  EXPECT_EQ(cudaGraphInstantiate(&executable, built.graph, 0), cudaErrorInvalidValue);
}

EMULATOR_TEST(BuiltGraphs, AnExecutableIsASnapshotThatOnlyItsOwnCallsChange) {
  PokeGraph built;
  cudaGraphNode_t node = built.add(1);
  cudaGraphExec_t executable = instantiated(built.graph);
  OK(cudaGraphKernelNodeSetParams(node, built.storing(2)));
  EXPECT_EQ(built.run(executable), 1);

  cudaGraphExecUpdateResultInfo update{};
  OK(cudaGraphExecUpdate(executable, built.graph, &update));
  EXPECT_EQ(built.run(executable), 2);
  OK(cudaGraphExecKernelNodeSetParams(executable, node, built.storing(3)));

  built.add(4);
  EXPECT_EQ(cudaGraphExecUpdate(executable, built.graph, &update), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(update.result, cudaGraphExecUpdateErrorTopologyChanged);
  OK(cudaGraphDestroy(built.graph));
  EXPECT_EQ(built.run(executable), 3);
  EXPECT_EQ(cudaGraphKernelNodeSetParams(node, built.storing(5)), cudaErrorInvalidValue);
}

}  // namespace
