#include "harness/probe/watcher.h"

#include <sched.h>

#include "harness/probe/tracer.h"

namespace gpufault::probe {
namespace {

// The CPU that the scheduler chose for this process is likelier to be free than a fixed one.
std::optional<int> reserve_cpu() {
  cpu_set_t allowed;
  const int cpu = sched_getcpu();
  if (cpu >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    if (CPU_COUNT(&allowed) < 2) {
      trace().watcher_note.assign(
          "the process has one CPU, and the marker's watcher needs its own");
      return std::nullopt;
    }
    CPU_CLR(cpu, &allowed);
    if (sched_setaffinity(0, sizeof allowed, &allowed) == 0) return cpu;
  }
  trace().watcher_note.assign("the system would not set a CPU aside for the marker's watcher");
  return std::nullopt;
}

bool pin_this_thread(int cpu) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  return sched_setaffinity(0, sizeof only, &only) == 0;
}

}  // namespace

Watcher::Watcher() : cpu_(reserve_cpu()) {}

Watcher::~Watcher() {
  state_ = State::kStopped;
  state_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Watcher::start(unsigned& flag) {
  if (!cpu_) return;
  trace().watcher_note.assign("the marker was not seen before the report");
  thread_ = std::thread([this, &flag, cpu = *cpu_] { watch(flag, cpu); });
  while (state_ == State::kIdle) std::this_thread::yield();
}

void Watcher::watch(unsigned& flag, int cpu) {
  if (!pin_this_thread(cpu)) {
    trace().watcher_note.assign("the system would not pin the marker's watcher to its CPU");
    state_ = State::kStopped;
    return;
  }
  std::int64_t& seen_ns = trace().marker_ns;
  const std::atomic_ref raised(flag);
  state_ = State::kWatching;
  while (raised.load(std::memory_order_acquire) == 0) {
    if (state_.load(std::memory_order_relaxed) == State::kStopped) return;
  }
  seen_ns = now_ns();
  // Ending a thread interrupts the process's other CPUs, so that waits until the clock has stopped.
  state_.wait(State::kWatching);
}

}  // namespace gpufault::probe
