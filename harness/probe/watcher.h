#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <thread>

namespace gpufault::probe {

// A thread, alone on a CPU, that notes when a kernel raises the marker's flag.
class Watcher {
 public:
  // Takes one CPU away from the process. Construct this before CUDA starts its own threads,
  // which inherit what is left.
  Watcher();
  ~Watcher();
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  // Returns once the thread is spinning on `flag`. The time goes into the trace.
  void start(unsigned& flag);

 private:
  enum class State : std::uint8_t { kIdle, kWatching, kStopped };

  void watch(unsigned& flag, int cpu);

  std::optional<int> cpu_;
  std::atomic<State> state_{State::kIdle};
  std::thread thread_;
};

}  // namespace gpufault::probe
