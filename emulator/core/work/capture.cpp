#include "emulator/core/work/capture.h"

#include <algorithm>
#include <set>
#include <utility>

#include "emulator/core/work/graph.h"

namespace gpufault::emulator {
namespace {

// Returns whether the stream that began the capture has come to follow every other stream in it.
bool is_joined(const Capture& capture, const Handles& handles) {
  std::set<Handle> followed;
  std::vector<Handle> unvisited = capture.streams.front()->capture_dependencies;
  while (!unvisited.empty()) {
    const auto node = handles.find<Node>(unvisited.back());
    unvisited.pop_back();
    if (!node || !followed.insert(node->handle()).second) continue;
    for (const Node* dependency : node->dependencies) unvisited.push_back(dependency->handle());
  }
  const auto are_followed = [&](const std::vector<Handle>& nodes) {
    return std::ranges::all_of(nodes, [&](Handle node) { return followed.contains(node); });
  };
  return are_followed(capture.left_by_destroyed_streams) &&
         std::ranges::all_of(capture.streams, are_followed, &Stream::capture_dependencies);
}

bool holds_back(const Capture& capture, const Stream& stream) {
  return stream.is_legacy() && std::ranges::any_of(capture.streams, [&](const Stream* member) {
           return member->is_blocking() && &member->context() == &stream.context();
         });
}

}  // namespace

void Capture::invalidate_and_fail(Status code) {
  state = State::kInvalidated;
  fail(code);
}

void Capture::add(Stream& stream, Work work) const {
  require_active();
  const Node& node = graph->add(std::move(work), graph->nodes_at(stream.capture_dependencies));
  stream.capture_dependencies.assign(1, node.handle());
}

void Capture::add_dependencies(Stream& stream, const std::vector<Handle>& nodes) const {
  require_active();
  std::vector<Handle>& dependencies = stream.capture_dependencies;
  for (const Node* node : graph->nodes_at(nodes)) {
    if (std::ranges::count(dependencies, node->handle()) == 0) {
      dependencies.push_back(node->handle());
    }
  }
}

void Captures::begin(Stream& stream, CaptureMode mode) {
  require(!stream.is_legacy(), Status::kCaptureUnsupported);
  require(!stream.capture, Status::kIllegalState);
  stream.capture = active_.emplace_back(std::make_shared<Capture>());
  Capture& capture = *stream.capture;
  capture.id = ++begun_;
  capture.mode = mode;
  capture.graph = Graph::create(handles_, stream.context());
  capture.graph->is_being_captured = true;
  capture.streams.push_back(&stream);
}

std::shared_ptr<Graph> Captures::end(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  if (!capture) fail(Status::kIllegalState, "the stream is not capturing");
  if (capture->streams.front() != &stream) capture->invalidate_and_fail(Status::kCaptureUnmatched);
  Status status = Status::kSuccess;
  if (capture->mode != CaptureMode::kRelaxed && capture->thread != std::this_thread::get_id()) {
    status = Status::kCaptureWrongThread;
  } else if (capture->state == Capture::State::kInvalidated) {
    status = Status::kCaptureInvalidated;
  } else if (!is_joined(*capture, handles_)) {
    status = Status::kCaptureUnjoined;
  }
  std::shared_ptr<Graph> graph = capture->graph;
  finish(*capture, status == Status::kSuccess);
  require(status == Status::kSuccess, status);
  return graph;
}

void Captures::abandon(Stream& stream) {
  const std::shared_ptr<Capture> capture = std::exchange(stream.capture, nullptr);
  if (!capture) return;
  if (capture->streams.front() == &stream) {
    finish(*capture, false);
    return;
  }
  std::erase(capture->streams, &stream);
  std::ranges::copy(stream.capture_dependencies,
                    std::back_inserter(capture->left_by_destroyed_streams));
}

void Captures::finish(Capture& capture, bool has_succeeded) {
  for (Stream* member : std::exchange(capture.streams, {})) {
    member->capture = nullptr;
    member->capture_dependencies.clear();
  }
  capture.state = Capture::State::kEnded;
  // Events keep their capture, which must not keep the graph.
  const std::shared_ptr<Graph> graph = std::exchange(capture.graph, nullptr);
  graph->is_being_captured = false;
  if (!has_succeeded) handles_.destroy(graph->handle());
  std::erase_if(active_, [&](const auto& other) { return other.get() == &capture; });
}

void Captures::join(Stream& stream, const CapturePoint& point) {
  Capture& capture = *point.capture;
  if (stream.capture) stream.capture->require_active();
  require(capture.state == Capture::State::kActive,
          "the event was last recorded in a capture that is over");
  if (stream.is_legacy()) capture.invalidate_and_fail(Status::kCaptureImplicit);
  if (!stream.capture) {
    stream.capture = point.capture;
    capture.streams.push_back(&stream);
  } else if (stream.capture != point.capture) {
    stream.capture->state = Capture::State::kInvalidated;
    capture.invalidate_and_fail(Status::kCaptureMerge);
  }
  capture.add_dependencies(stream, point.nodes);
}

bool Captures::blocks(const Stream& stream) const {
  return std::ranges::any_of(active_,
                             [&](const auto& capture) { return holds_back(*capture, stream); });
}

template <typename Predicate>
void Captures::forbid(Status code, const Predicate& is_affected) const {
  bool is_allowed = true;
  for (const auto& capture : active_) {
    if (!is_affected(*capture)) continue;
    capture->state = Capture::State::kInvalidated;
    is_allowed = false;
  }
  require(is_allowed, code);
}

void Captures::forbid_implicit_use(const Stream& stream) const {
  forbid(Status::kCaptureImplicit,
         [&](const Capture& capture) { return holds_back(capture, stream); });
}

void Captures::forbid_waiting_on(const Stream& stream) const {
  forbid_implicit_use(stream);
  if (stream.capture) stream.capture->invalidate_and_fail(Status::kCaptureUnsupported);
}

void Captures::forbid_waiting_on(const Context& context) const {
  forbid(Status::kCaptureUnsupported, [&](const Capture& capture) {
    return std::ranges::any_of(
        capture.streams, [&](const Stream* member) { return &member->context() == &context; });
  });
}

void Captures::forbid_unsafe_call() const {
  const CaptureMode own_mode = host_thread().capture_mode;
  if (own_mode == CaptureMode::kRelaxed) return;
  forbid(Status::kCaptureUnsupported, [&](const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) return capture.mode != CaptureMode::kRelaxed;
    return capture.mode == CaptureMode::kGlobal && own_mode == CaptureMode::kGlobal;
  });
}

}  // namespace gpufault::emulator
