#pragma once

// A correct kernel, for any grid.
static __global__ void fill(int* array, int count, int value) {
  const unsigned block = (blockIdx.y * gridDim.x) + blockIdx.x;
  const unsigned index = (block * blockDim.x) + threadIdx.x;
  if (index < static_cast<unsigned>(count)) array[index] = value;
}
