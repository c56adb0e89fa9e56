// Two mistakes, a wrong answer, and no error from CUDA.
#include <cstdio>

constexpr int kCount = 100;
constexpr int kThreads = 128;

__global__ void fill(int* values) { values[threadIdx.x] = static_cast<int>(threadIdx.x); }

__global__ void reverse(int* values) {
  __shared__ int staged[kCount];
  staged[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = staged[kCount - 1 - threadIdx.x];
}

int main() {
  int* values = nullptr;
  cudaMallocManaged(&values, kCount * sizeof(int));
  fill<<<1, kThreads>>>(values);
  reverse<<<1, kCount>>>(values);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf("first value: %d, expected %d\n", values[0], kCount - 1);
}
