// Looks for a deferred error in the way that the trial's observer prescribes.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <thread>

#include "harness/probe/streams.h"
#include "harness/probe/tracer.h"
#include "harness/wire/settings.h"

namespace gpufault::probe {

class Lookout {
 public:
  Lookout(const TrialSettings& settings, cudaStream_t stream)
      : settings_(settings), stream_(stream) {}
  ~Lookout();
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  // Makes what look() needs, and makes its calls once, just before the clock starts.
  void prepare();
  // Just after the trigger, if the settings ask for them. Then lets the kernel start.
  void make_innocent_calls();
  // Returns once it has seen an error or completion, or has reached its bound.
  void look();

 private:
  enum class Signal : std::uint8_t { kStarting, kReady, kLook, kLeave };

  // What a function that the stream runs on the host leaves behind.
  struct Visit {
    std::atomic<std::int64_t> time_ns = 0;
    cudaError_t status = cudaSuccess;
  };

  template <typename Poll>
  void poll(const Poll& once) const;
  void start_other_thread();
  void hold_stream();
  void await_visit(const char* visitor) const;
  [[nodiscard]] std::int64_t deadline_ns() const;
  [[nodiscard]] std::int64_t due_ns() const;
  static Visit& visit();

  TrialSettings settings_;
  cudaStream_t stream_;
  std::int64_t start_ns_ = 0;
  cudaStream_t other_stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
  void* on_device_ = nullptr;
  void* on_host_ = nullptr;
  void* innocent_buffer_ = nullptr;
  std::optional<StreamHold> hold_;
  std::atomic<Signal> signal_ = Signal::kStarting;
  std::thread other_thread_;
};

}  // namespace gpufault::probe
