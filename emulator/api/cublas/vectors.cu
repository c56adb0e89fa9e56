// cuBLAS's operations on vectors. Each is one launch of an ordinary kernel in the handle's stream.
#include "emulator/api/cublas/handle.h"
#include "emulator/api/cublas/product.h"

using namespace gpufault::emulator::cublas;

namespace {

template <typename T>
using Vector = Matrices<const T>;

template <typename T>
__device__ T& at(const Matrices<T>& vector, std::int64_t index) {
  return vector.first[index * vector.row_step];
}

enum class Update : std::uint8_t { kAdd, kScale, kCopy };

template <typename T>
__global__ void update_vector(int n, Update how, Factor<T> alpha, Vector<T> x, Matrices<T> y) {
  const std::int64_t index = (std::int64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (index >= n) return;
  const T term = how == Update::kCopy ? at(x, index) : value_of(alpha) * at(x, index);
  at(y, index) = how == Update::kAdd ? at(y, index) + term : term;
}

template <typename T>
__global__ void dot(int n, Vector<T> x, Vector<T> y, T* result) {
  double sum = 0;
  for (int index = 0; index < n; ++index) sum += double{at(x, index)} * at(y, index);
  *result = static_cast<T>(sum);
}

// The elements are scaled first, so that their squares cannot overflow.
template <typename T>
__global__ void euclidean_norm(int n, Vector<T> x, Vector<T> /*unused*/, T* result) {
  double largest = 0;
  for (int index = 0; index < n; ++index) largest = fmax(largest, fabs(double{at(x, index)}));
  const int exponent = largest > 0 && isfinite(largest) ? max(ilogb(largest), -1000) : 0;
  const double scale = ldexp(1.0, -exponent);
  double sum = 0;
  for (int index = 0; index < n; ++index) sum += (at(x, index) * scale) * (at(x, index) * scale);
  *result = static_cast<T>(sqrt(sum) / scale);
}

template <typename T>
__global__ void sum_of_magnitudes(int n, Vector<T> x, Vector<T> /*unused*/, T* result) {
  double sum = 0;
  for (int index = 0; index < n; ++index) sum += fabs(at(x, index));
  *result = static_cast<T>(sum);
}

// As in Fortran, the first element is number 1.
template <typename T>
__global__ void index_of_largest(int n, Vector<T> x, Vector<T> /*unused*/, int* result) {
  int best = 0;
  for (int index = 1; index < n; ++index) {
    if (fabs(at(x, index)) > fabs(at(x, best))) best = index;
  }
  *result = n > 0 ? best + 1 : 0;
}

// With <<<>>>, a failed launch could be told only by taking the program's last error.
template <typename... Parameters>
cublasStatus_t launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                      cudaStream_t stream, Parameters... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  return cudaLaunchKernel(kernel, blocks, threads, pointers, 0, stream) == cudaSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_EXECUTION_FAILED;
}

template <typename T>
cublasStatus_t update(cublasHandle_t handle, int n, Update how, const T* alpha, const T* x,
                      int x_step, T* y, int y_step) {
  constexpr unsigned kThreads = 256;
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (n <= 0) return CUBLAS_STATUS_SUCCESS;
  if (alpha == nullptr && how != Update::kCopy) return CUBLAS_STATUS_INVALID_VALUE;
  const Factor<T> factor =
      Factor<T>::at(alpha, alpha == nullptr || handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE);
  return launch(update_vector<T>, (n + kThreads - 1) / kThreads, kThreads, handle->stream, n, how,
                factor, column_vector(x, n, x_step), column_vector(y, n, y_step));
}

// If the result goes to the host, the call waits for it.
template <typename T, typename Result>
cublasStatus_t reduce(cublasHandle_t handle, void (*kernel)(int, Vector<T>, Vector<T>, Result*),
                      int n, Vector<T> x, Vector<T> y, Result* result) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (result == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  cudaStream_t stream = handle->stream;
  if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    return launch(kernel, 1, 1, stream, n, x, y, result);
  Result* on_device = nullptr;
  if (cudaMallocAsync(&on_device, sizeof(Result), stream) != cudaSuccess)
    return CUBLAS_STATUS_ALLOC_FAILED;
  const bool has_worked =
      launch(kernel, 1, 1, stream, n, x, y, on_device) == CUBLAS_STATUS_SUCCESS &&
      cudaMemcpyAsync(result, on_device, sizeof(Result), cudaMemcpyDeviceToHost, stream) ==
          cudaSuccess &&
      cudaStreamSynchronize(stream) == cudaSuccess;
  cudaFreeAsync(on_device, stream);
  return has_worked ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace

// cuBLAS puts a letter for the type in each name, as in cublasSaxpy and cublasIdamax.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define DEFINE_FOR(T, upper, lower)                                                               \
  cublasStatus_t cublas##upper##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, \
                                        int incx, T* y, int incy) {                               \
    return update(handle, n, Update::kAdd, alpha, x, incx, y, incy);                              \
  }                                                                                               \
  cublasStatus_t cublas##upper##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x,       \
                                        int incx) {                                               \
    return update(handle, incx > 0 ? n : 0, Update::kScale, alpha, x, incx, x, incx);             \
  }                                                                                               \
  cublasStatus_t cublas##upper##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, \
                                        int incy) {                                               \
    return update<T>(handle, n, Update::kCopy, nullptr, x, incx, y, incy);                        \
  }                                                                                               \
  cublasStatus_t cublas##upper##dot_v2(cublasHandle_t handle, int n, const T* x, int incx,        \
                                       const T* y, int incy, T* result) {                         \
    return reduce(handle, dot<T>, n, column_vector(x, n, incx), column_vector(y, n, incy),        \
                  result);                                                                        \
  }                                                                                               \
  cublasStatus_t cublas##upper##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx,       \
                                        T* result) {                                              \
    return reduce(handle, euclidean_norm<T>, incx > 0 ? n : 0, {x, incx}, {}, result);            \
  }                                                                                               \
  cublasStatus_t cublas##upper##asum_v2(cublasHandle_t handle, int n, const T* x, int incx,       \
                                        T* result) {                                              \
    return reduce(handle, sum_of_magnitudes<T>, incx > 0 ? n : 0, {x, incx}, {}, result);         \
  }                                                                                               \
  cublasStatus_t cublasI##lower##amax_v2(cublasHandle_t handle, int n, const T* x, int incx,      \
                                         int* result) {                                           \
    return reduce(handle, index_of_largest<T>, incx > 0 ? n : 0, {x, incx}, {}, result);          \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_FOR(float, S, s)
DEFINE_FOR(double, D, d)
