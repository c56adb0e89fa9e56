// A kernel's attributes and occupancy.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/cudart/kernels.h"

using namespace gpufault::emulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return with_context([&](Context& context) {
    set_output(attr, {});
    *attr = attributes_of(load_kernel(context, func));
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return with_context(
      [&](Context& context) { set_kernel_attribute(load_kernel(context, func), attr, value); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
  return with_context([&](Context& context) {
    set_output(numBlocks,
               occupancy_of(load_kernel(context, func), blockSize, dynamicSMemSize, flags));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
  const ApiCall call;
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* functionPtr, const void* symbolPtr) {
  return with_context([&](Context& context) {
    set_output(functionPtr,
               to_cuda<cudaFunction_t>(context.modules.function(kernel_name_of(symbolPtr))));
  });
}

#if CUDART_VERSION >= 12010
cudaError_t cudaGetKernel(cudaKernel_t* kernelPtr, const void* entryFuncAddr) {
  return with_driver([&] {
    const DeviceName& kernel = kernel_name_of(entryFuncAddr);
    set_output(kernelPtr, to_cuda<cudaKernel_t>(kernel.module->kernel_handle(
                              kernel.name, system().machine, system().handles)));
  });
}
#endif
