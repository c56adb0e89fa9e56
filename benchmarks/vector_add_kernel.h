#pragma once

// Queues sum[i] = left[i] + right[i] on the device.
void launch_vector_add(const float* left, const float* right, float* sum, unsigned count);
