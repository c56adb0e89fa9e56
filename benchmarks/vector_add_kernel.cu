#include "benchmarks/vector_add_kernel.h"

namespace {

__global__ void add(const float* left, const float* right, float* sum, unsigned count) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (index < count) sum[index] = left[index] + right[index];
}

}  // namespace

void launch_vector_add(const float* left, const float* right, float* sum, unsigned count) {
  constexpr unsigned kThreads = 256;
  add<<<(count + kThreads - 1) / kThreads, kThreads>>>(left, right, sum, count);
}
