// One launch is refused at once. The other is accepted, and fails later.
#include <cstdio>

__global__ void fill(int* values) { values[threadIdx.x] = 1; }

int main() {
  int* values = nullptr;
  cudaMalloc(&values, 2048 * sizeof(int));

  fill<<<1, 2048>>>(values);
  std::printf("too many threads, launch:  %s\n", cudaGetErrorName(cudaGetLastError()));
  std::printf("too many threads, waiting: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));

  fill<<<1, 32>>>(nullptr);
  std::printf("null pointer, launch:      %s\n", cudaGetErrorName(cudaGetLastError()));
  std::printf("null pointer, waiting:     %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
