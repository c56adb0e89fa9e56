// Launching kernels, and asking about them.
#include <utility>

#include "emulator/device/kernel_work.h"
#include "emulator/runtime/entry.h"
#include "emulator/runtime/kernels.h"

using namespace gpufault::emulator;
namespace model = device_model;

namespace {

cudaError_t start(Context& context, ptx::Launch launch, cudaStream_t stream) {
  Stream& queue = stream_of(stream);
  require(&queue.context() == &context, cudaErrorInvalidResourceHandle);
  submit(queue, kernel_work(std::move(launch)));
  return finish_launch(queue);
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return with_context([&](Context& context) {
    return start(context, prepare_launch(context, func, {gridDim, blockDim, sharedMem}, args),
                 stream);
  });
}

// Blocks still run in turn. A grid-wide barrier reads %envreg, which is refused.
cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return with_context([&](Context& context) {
    ptx::Launch launch = prepare_launch(context, func, {gridDim, blockDim, sharedMem}, args);
    const std::uint64_t each = resident_blocks(launch.kernel, ptx::volume(launch.block), sharedMem);
    require(ptx::volume(launch.grid) <= each * model::kMultiprocessors,
            cudaErrorCooperativeLaunchTooLarge);
    return start(context, std::move(launch), stream);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return with_context([&](Context& context) {
    give(numBlocks, resident_blocks(find_kernel(context, func).kernel, blockSize, dynamicSMemSize));
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return with_context([&](Context& context) {
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) {
      not_emulated("function attribute " + std::to_string(attr));
    }
    const std::uint64_t fixed_bytes = find_kernel(context, func).kernel.static_shared_bytes;
    require(value >= 0 && fixed_bytes + value <= model::kSharedBytesWithOptIn);
    context.settings.dynamic_shared_limits[func] = value;
  });
}
