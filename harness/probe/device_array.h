#pragma once

#include <cstddef>
#include <vector>

#include "harness/probe/tracer.h"

namespace gpufault::probe {

// A cudaMalloc buffer. Its calls are set-up calls.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : size_(values.size()) {
    PROBE_SETUP(cudaMalloc(reinterpret_cast<void**>(&data_), bytes()));
    PROBE_SETUP(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
    // A copy from pageable memory may return before the data has arrived.
    PROBE_SETUP(cudaStreamSynchronize(nullptr));
  }
  explicit DeviceArray(std::size_t size, T value = T{})
      : DeviceArray(std::vector<T>(size, value)) {}

  // Not checked: it fails once the context is dead.
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  [[nodiscard]] T* get() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size_);
    PROBE_SETUP(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace gpufault::probe
