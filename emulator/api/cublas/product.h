// Every product that the stand-ins for cuBLAS offer is one launch of one ordinary kernel. So it is
// queued, captured and checked as the program's own kernels are.
#pragma once

#include <cublas_api.h>

#include <cstdint>

namespace gpufault::emulator::cublas {

// The steps count elements. They also express a transpose, and a vector that is repeated.
template <typename T>
struct Matrices {
  T* first = nullptr;
  std::int64_t row_step = 0;
  std::int64_t column_step = 0;
  std::int64_t batch_step = 0;

  [[nodiscard]] Matrices transposed_if(bool is_transposed) const {
    return is_transposed ? Matrices{first, column_step, row_step, batch_step} : *this;
  }
};

// A vector with a negative step starts at its far end.
template <typename T>
Matrices<T> column_vector(T* data, std::int64_t length, int step) {
  return {.first = step < 0 && length > 0 ? data - ((length - 1) * step) : data, .row_step = step};
}

// A factor, which the host gives or the kernel reads from device memory.
template <typename T>
struct Factor {
  T value = 0;
  const T* on_device = nullptr;

  static Factor at(const void* address, bool is_on_device) {
    const T* factor = static_cast<const T*>(address);
    return is_on_device ? Factor{.on_device = factor} : Factor{.value = *factor};
  }
};

#ifdef __CUDACC__
template <typename T>
__device__ T value_of(const Factor<T>& factor) {
  return factor.on_device != nullptr ? *factor.on_device : factor.value;
}
#endif

enum class Activation : std::uint8_t { kNone, kRelu, kGelu };

// d = activation(alpha * a * b + beta * c + bias), where a has `depth` columns.
template <typename T>
struct Product {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t depth = 0;
  std::int64_t batches = 1;
  Factor<T> alpha;
  Matrices<const T> a;
  Matrices<const T> b;
  Factor<T> beta;
  Matrices<const T> c;
  Matrices<T> d;
  const T* bias = nullptr;  // one for each row
  Activation activation = Activation::kNone;
};

// It is defined for float and double.
template <typename T>
cublasStatus_t enqueue(const Product<T>& product, cudaStream_t stream);

}  // namespace gpufault::emulator::cublas
