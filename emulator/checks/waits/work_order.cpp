#include "emulator/checks/waits/work_order.h"

#include <algorithm>
#include <utility>

#include "emulator/core/work/graph_exec.h"

namespace gpufault::emulator {
namespace {

using OrderedTasks = std::vector<std::shared_ptr<OrderedTask>>;

// Visits a graph's nodes in the order in which its launch has queued them.
class GraphWalk {
 public:
  GraphWalk(const WorkOrder& order, const StreamPosition& start)
      : order_(order), position_(start), launch_(order.task_at(start)), branch_ends_{launch_} {}

  void connect(const GraphExec& graph, OrderedTask& end) {
    OrderedTasks task_of(graph.nodes.size());
    for (const std::size_t index : launch_order(graph.nodes)) {
      OrderedTasks after;
      for (const std::size_t from : graph.nodes[index].dependencies) after.push_back(task_of[from]);
      if (after.empty()) after.push_back(launch_);
      task_of[index] = place_next(after);
    }
    std::ranges::copy(branch_ends_, std::back_inserter(end.after));
  }

 private:
  // The task continues a branch that ends with one of its dependencies, or else starts a new one.
  std::shared_ptr<OrderedTask> place_next(const OrderedTasks& after) {
    ++position_.position;
    std::shared_ptr<OrderedTask> task = order_.task_at(position_);
    task->in_graph = launch_->serial;
    task->previous = nullptr;
    std::ranges::copy(after, std::back_inserter(task->after));
    const auto continued = std::ranges::find_if(after, [&](const auto& dependency) {
      return branch_ends_[dependency->timeline.branch] == dependency;
    });
    task->timeline.branch =
        continued != after.end() ? (*continued)->timeline.branch : branch_ends_.size();
    if (continued == after.end()) branch_ends_.emplace_back();
    branch_ends_[task->timeline.branch] = task;
    return task;
  }

  const WorkOrder& order_;
  StreamPosition position_;
  std::shared_ptr<OrderedTask> launch_;
  OrderedTasks branch_ends_;
};

}  // namespace

void join(VectorClock& clock, const VectorClock& other) {
  for (const auto& [timeline, last] : other) clock[timeline] = std::max(clock[timeline], last);
}

void OrderedTask::start() {
  if (previous) after.push_back(std::exchange(previous, nullptr));
  for (const auto& earlier : std::exchange(after, {})) {
    join(clock, earlier->clock);
    due = std::max(due, earlier->due);
  }
  clock[timeline] = serial;
}

std::shared_ptr<OrderedTask> WorkOrder::add(const StreamPosition& position, const Task& task) {
  const Handle stream = position.stream->handle();
  const auto added = std::make_shared<OrderedTask>(OrderedTask{
      .timeline = {.stream = stream},
      .serial = ++last_serial_,
      .previous = task_at({.stream = position.stream, .position = position.position - 1})});
  for (const StreamPosition& awaited : task.after) {
    if (auto earlier = task_at(awaited)) added->after.push_back(std::move(earlier));
  }
  return streams_[stream][position.position] = added;
}

void WorkOrder::add_graph(const GraphExec& graph, const StreamPosition& start,
                          const StreamPosition& end) {
  GraphWalk(*this, start).connect(graph, *task_at(end));
}

std::shared_ptr<OrderedTask> WorkOrder::task_at(const StreamPosition& position) const {
  if (!position.stream || position.position == 0) return nullptr;
  const auto stream = streams_.find(position.stream->handle());
  if (stream == streams_.end()) return nullptr;
  const auto found = stream->second.lower_bound(position.position);
  return found != stream->second.end() ? found->second : nullptr;
}

void WorkOrder::trim(const StreamPosition& finished) {
  constexpr std::uint64_t kRememberedTasks = 4096;
  auto& tasks = streams_.at(finished.stream->handle());
  // A graph's node does not follow all earlier tasks, so it cannot stand for them.
  while (tasks.begin()->first + kRememberedTasks < finished.position) {
    const auto next = std::find_if(std::next(tasks.begin()), tasks.end(),
                                   [](const auto& entry) { return entry.second->in_graph == 0; });
    if (next == tasks.end() || next->first > finished.position) return;
    tasks.erase(tasks.begin(), next);
  }
}

}  // namespace gpufault::emulator
