// What both APIs do with kernels, whose attributes they number alike. The functions require the
// monitor's lock, and throw ApiError.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <span>

#include "emulator/core/work/launch.h"

namespace gpufault::emulator {

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
};

// A program gives either a pointer to each value, or a list that names one buffer with all of them.
struct LaunchArguments {
  void* const* pointers = nullptr;
  void* const* extra = nullptr;
};

// The APIs find a kernel differently, and have not always agreed on the error for a bad shape.
struct LaunchRules {
  LoadedKernel& (*find_kernel)(Context& context, const void* function);
  Status bad_shape;

  // Completes and checks a launch, of which `work` holds the context, function and attributes.
  [[nodiscard]] KernelWork prepare(KernelWork work, const LaunchShape& shape,
                                   const LaunchArguments& arguments) const;
  // Prepares a launch in the context, and submits it.
  Status launch(Context& context, const void* function, const LaunchShape& shape, Stream& stream,
                const LaunchArguments& arguments,
                std::span<const cudaLaunchAttribute> attributes = {}) const;
};

inline constexpr cudaLaunchAttribute kCooperativeLaunch{.id = cudaLaunchAttributeCooperative,
                                                        .val = {.cooperative = 1}};

// Returns the kernel behind a CUkernel or a CUfunction, or null. A function works only in its own
// context.
const DeviceName* kernel_behind(const void* handle, const Context* context = nullptr);

cudaFuncAttributes attributes_of(const LoadedKernel& kernel);
void set_kernel_attribute(LoadedKernel& kernel, int attribute, int value);
int occupancy_of(const LoadedKernel& kernel, int threads, std::size_t dynamic_bytes,
                 unsigned flags);

}  // namespace gpufault::emulator
