// A stream is a queue of work with its own thread. Every method requires the monitor's lock.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "emulator/core/base/stream_progress.h"
#include "emulator/core/work/work.h"

namespace gpufault::emulator {

struct Capture;

// A position in a stream, which is reached once the work queued before it is done.
struct StreamPosition {
  std::shared_ptr<const Stream> stream;
  std::uint64_t position = 0;

  [[nodiscard]] bool is_reached() const;
};

bool all_reached(const std::vector<StreamPosition>& positions);

struct Task {
  Work work;
  std::vector<StreamPosition> after;
};

// NOLINTNEXTLINE(misc-multiple-inheritance): enable_shared_from_this is only a mixin
class Stream : public StreamProgress, public std::enable_shared_from_this<Stream> {
 public:
  static constexpr HandleKind kKind = HandleKind::kStream;

  // The legacy default stream takes turns with every stream but the non-blocking ones.
  enum class Type : std::uint8_t { kLegacy, kPerThread, kBlocking, kNonBlocking };

  // Use Context::add_stream, which also starts the thread.
  Stream(Context& context, Type type) : context_(context), type_(type) {}
  void start();

  // Queues the work behind this stream's earlier work, `after`, and whatever the legacy stream's
  // rules put before it. It ignores a capture; submit() does not.
  StreamPosition enqueue(Work work, std::vector<StreamPosition> after = {});
  [[nodiscard]] StreamPosition end() const {
    return {.stream = shared_from_this(), .position = queued_};
  }

  [[nodiscard]] Process& process() const;
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is_legacy() const { return type_ == Type::kLegacy; }
  [[nodiscard]] bool is_blocking() const { return type_ != Type::kNonBlocking; }
  [[nodiscard]] bool is_finished() const { return is_destroyed_ && completed_ == queued_; }

  // Returns whether a kernel is running, or is next and has nothing to wait for.
  [[nodiscard]] bool is_at_kernel() const;

  int priority = 0;
  // While the stream is capturing, these are its capture and the nodes that its next work follows.
  std::shared_ptr<Capture> capture;
  std::vector<Handle> capture_dependencies;

 private:
  // The thread finishes what is queued, and ends.
  void on_destroy(Handles& handles) override;
  void serve();

  Context& context_;
  Type type_;
  bool is_destroyed_ = false;
  std::deque<Task> tasks_;  // The one that is running stays at the front.
  // An idle stream sleeps on this, so that other streams' progress does not wake it.
  std::condition_variable has_tasks_;
  std::uint64_t queued_ = 0;
};

// Queues the work, or adds it to the graph if the stream is capturing. Throws ApiError.
void submit(Stream& stream, Work work);

// Returns a launch's result. Under CUDA_LAUNCH_BLOCKING=1, it first waits for the kernel.
Status finish_launch(const Stream& stream);

}  // namespace gpufault::emulator
