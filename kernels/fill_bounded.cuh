#pragma once

// Promises the compiler that no block has more than 128 threads.
static __global__ void __launch_bounds__(128) fill_bounded(int* array, int value) {
  array[(blockIdx.x * blockDim.x) + threadIdx.x] = value;
}
