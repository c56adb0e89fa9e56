#pragma once

#include <driver_types.h>

namespace gpufault::probe {

inline constexpr int kHealthThreads = 64;

// A correct kernel: squares[i] = i * i, for kHealthThreads elements.
cudaError_t launch_health_kernel(int* squares, cudaStream_t stream);

// A bare <<<>>>: it leaves any error in the last-error slot.
void launch_empty_kernel(cudaStream_t stream);

}  // namespace gpufault::probe
