// One lock guards all of the emulator's state. Kernels, copies and callbacks run without it.
#pragma once

#include <condition_variable>
#include <mutex>

namespace gpufault::emulator {

class Monitor {
 public:
  [[nodiscard]] std::unique_lock<std::mutex> enter() { return std::unique_lock(mutex_); }

  // The caller has entered. Others may enter while it waits.
  template <typename Condition>
  void wait_until(const Condition& condition) {
    std::unique_lock held(mutex_, std::adopt_lock);
    changed_.wait(held, condition);
    held.release();
  }

  void announce_change() { changed_.notify_all(); }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
};

// Never destroyed: stream threads, and calls from static destructors, outlive main().
template <typename T>
T& immortal() {
  static T& instance = *new T;
  return instance;
}

inline Monitor& monitor() { return immortal<Monitor>(); }

}  // namespace gpufault::emulator
