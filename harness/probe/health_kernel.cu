#include "harness/probe/health_kernel.h"

namespace gpufault::probe {
namespace {

__global__ void write_squares(int* squares) {
  const int index = static_cast<int>(threadIdx.x);
  squares[index] = index * index;
}

__global__ void empty() {}

}  // namespace

void launch_empty_kernel(cudaStream_t stream) { empty<<<1, 1, 0, stream>>>(); }

cudaError_t launch_health_kernel(int* squares, cudaStream_t stream) {
  write_squares<<<1, kHealthThreads, 0, stream>>>(squares);
  return cudaGetLastError();
}

}  // namespace gpufault::probe
