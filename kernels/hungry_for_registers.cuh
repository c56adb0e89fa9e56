#pragma once

inline constexpr int kLiveValues = 96;

// Keeps 96 values live at once. A block has 65536 registers, so 1024 threads may use 64 each.
static __global__ void hungry_for_registers(volatile float* values) {
  float live[kLiveValues];
#pragma unroll
  for (int index = 0; index < kLiveValues; ++index) live[index] = values[index];
#pragma unroll
  for (int index = 0; index < kLiveValues; ++index) values[index] = live[kLiveValues - 1 - index];
}
