// Checks launches against the device's limits, and submits them. Callers must hold the monitor's
// lock, and the functions throw ApiError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/core/code/loaded_modules.h"
#include "emulator/core/work/stream.h"

namespace gpufault::emulator {

// A shape that the device cannot run gives kInvalidConfiguration, which not every API returns.
void check_launch(const KernelWork& work, const LoadedKernel& kernel);

// `arguments` holds a pointer to the value of each parameter.
std::vector<std::byte> pack_arguments(const ptx::Kernel& kernel, void* const* arguments);

// Submits a checked launch.
Status launch_kernel(KernelWork work, Stream& stream);

// Gives the kernel its context's stack size, and fixes the limits that it depends on. It is called
// when the kernel is queued, which for a graph's node is at each launch of the graph.
void apply_limits(KernelWork& work);

// Returns how many blocks of that size fit on a multiprocessor at once.
int resident_blocks(const Capability& capability, const LoadedKernel& kernel, std::uint64_t threads,
                    std::uint64_t dynamic_bytes);

}  // namespace gpufault::emulator
