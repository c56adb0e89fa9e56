// Streams, events and captures that clean up after themselves. Their calls are set-up calls.
#pragma once

#include <atomic>

#include "harness/probe/tracer.h"

namespace gpufault::probe {

// Each converts to its handle, so that a case reads like plain CUDA.
class OwnedStream {
 public:
  explicit OwnedStream(unsigned flags = cudaStreamNonBlocking) {
    PROBE_SETUP(cudaStreamCreateWithFlags(&stream_, flags));
  }
  ~OwnedStream() { cudaStreamDestroy(stream_); }
  OwnedStream(const OwnedStream&) = delete;
  OwnedStream& operator=(const OwnedStream&) = delete;
  operator cudaStream_t() const { return stream_; }  // NOLINT(google-explicit-constructor)

 private:
  cudaStream_t stream_ = nullptr;
};

class OwnedEvent {
 public:
  explicit OwnedEvent(unsigned flags = cudaEventDefault) {
    PROBE_SETUP(cudaEventCreateWithFlags(&event_, flags));
  }
  ~OwnedEvent() { cudaEventDestroy(event_); }
  OwnedEvent(const OwnedEvent&) = delete;
  OwnedEvent& operator=(const OwnedEvent&) = delete;
  operator cudaEvent_t() const { return event_; }  // NOLINT(google-explicit-constructor)

 private:
  cudaEvent_t event_ = nullptr;
};

// Stands in for slow work: the stream gets no further until release(), or for 10 s at most.
class StreamHold {
 public:
  explicit StreamHold(cudaStream_t stream);
  ~StreamHold();
  StreamHold(const StreamHold&) = delete;
  StreamHold& operator=(const StreamHold&) = delete;

  void release() { released_ = true; }

 private:
  cudaStream_t stream_;
  std::atomic<bool> released_ = false;
};

// Begins a capture, and ends it if the case has not: an open capture would fail the context check.
class Capture {
 public:
  explicit Capture(cudaStream_t stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal)
      : stream_(stream) {
    PROBE_SETUP(cudaStreamBeginCapture(stream, mode));
  }
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  cudaGraph_t graph = nullptr;  // for cudaStreamEndCapture to fill

 private:
  cudaStream_t stream_;
};

}  // namespace gpufault::probe
