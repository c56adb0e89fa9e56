// Stream capture records work into a graph instead of running it. Callers must hold the monitor's
// lock, and everything here throws ApiError.
#pragma once

#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "emulator/core/base/host_thread.h"
#include "emulator/core/work/stream.h"

namespace gpufault::emulator {

class Graph;

struct Capture {
  enum class State : std::uint8_t { kActive, kInvalidated, kEnded };

  std::uint64_t id = 0;
  CaptureMode mode = CaptureMode::kGlobal;
  std::thread::id thread = std::this_thread::get_id();
  std::shared_ptr<Graph> graph;
  std::vector<Stream*> streams;  // The stream that began the capture comes first.
  // The capture can end only if its first stream follows the last nodes of destroyed streams too.
  std::vector<Handle> left_by_destroyed_streams;
  State state = State::kActive;

  void require_active() const { require(state == State::kActive, Status::kCaptureInvalidated); }
  // As in CUDA, most calls that are illegal during a capture also invalidate it.
  [[noreturn]] void invalidate_and_fail(Status code);

  // Adds a node behind the stream's dependencies, and makes it the stream's only dependency.
  void add(Stream& stream, Work work) const;
  // Makes the stream's next work follow `nodes` too.
  void add_dependencies(Stream& stream, const std::vector<Handle>& nodes) const;
};

// What an event holds when it was recorded in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<Handle> nodes;
};

// The captures in progress.
class Captures {
 public:
  explicit Captures(Handles& handles) : handles_(handles) {}

  void begin(Stream& stream, CaptureMode mode);
  std::shared_ptr<Graph> end(Stream& stream);
  // Takes a stream that is being destroyed out of its capture, which ends if the stream began it.
  void abandon(Stream& stream);

  // Makes the stream wait for a captured event, which draws it into that capture.
  static void join(Stream& stream, const CapturePoint& point);

  // Returns whether this is a legacy stream that would have to wait for a capturing stream.
  [[nodiscard]] bool blocks(const Stream& stream) const;

  // Each of these invalidates the captures that forbid that kind of call, and throws if any does.
  void forbid_implicit_use(const Stream& stream) const;
  void forbid_waiting_on(const Stream& stream) const;
  void forbid_waiting_on(const Context& context) const;
  void forbid_unsafe_call() const;

 private:
  template <typename Predicate>
  void forbid(Status code, const Predicate& is_affected) const;
  void finish(Capture& capture, bool has_succeeded);

  Handles& handles_;
  std::vector<std::shared_ptr<Capture>> active_;
  std::uint64_t begun_ = 0;
};

}  // namespace gpufault::emulator
