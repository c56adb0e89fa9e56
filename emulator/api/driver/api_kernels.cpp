// Launching kernels, and their attributes.
#include <bit>
#include <vector>

#include "emulator/api/devices.h"
#include "emulator/api/driver/entry.h"
#include "emulator/api/launches.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

// A launch takes a CUkernel in place of a CUfunction.
LoadedKernel& find_in_context(Context& context, const void* handle) {
  const DeviceName* name = kernel_behind(handle, &context);
  return context.modules.kernel(name != nullptr ? *name : *object_of<Function>(handle));
}

constexpr LaunchRules kDriverLaunches{.find_kernel = find_in_context,
                                      .bad_shape = Status::kInvalidValue};

// A stream that the program created gives the context for a CUkernel.
Status launch(CUfunction function, const LaunchShape& shape, CUstream handle,
              const LaunchArguments& arguments,
              std::span<const cudaLaunchAttribute> attributes = {}) {
  Stream& stream = live_stream(handle);
  return kDriverLaunches.launch(stream.context(), function, shape, stream, arguments, attributes);
}

LoadedKernel& loaded(CUfunction handle) {
  const auto function = system().handles.find<Function>(from_cuda(handle));
  Context& context = function ? *function->context : current_context();
  context.require_alive();
  return find_in_context(context, handle);
}

int kernel_attribute(const LoadedKernel& kernel, int name) {
  const cudaFuncAttributes all = attributes_of(kernel);
  switch (name) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return all.maxThreadsPerBlock;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return static_cast<int>(all.sharedSizeBytes);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      return static_cast<int>(all.constSizeBytes);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return static_cast<int>(all.localSizeBytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return all.numRegs;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return all.ptxVersion;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return all.binaryVersion;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA:
      return all.cacheModeCA;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return all.maxDynamicSharedSizeBytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return all.preferredShmemCarveout;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
      return all.clusterDimMustBeSet;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
      return all.requiredClusterWidth;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
      return all.requiredClusterHeight;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return all.requiredClusterDepth;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      return all.nonPortableClusterSizeAllowed;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      return all.clusterSchedulingPolicyPreference;
    default:
      fail(Status::kInvalidValue, "a kernel has no such attribute");
  }
}

}  // namespace

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void** kernelParams,
                        void** extra) {
  return with_driver([&] {
    return launch(
        f, {{gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, sharedMemBytes},
        hStream, {kernelParams, extra});
  });
}
PER_THREAD_VARIANT(cuLaunchKernel, _ptsz)

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY,
                                   unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                                   unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream,
                                   void** kernelParams) {
  return with_driver([&] {
    return launch(
        f, {{gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, sharedMemBytes},
        hStream, {kernelParams}, {&kCooperativeLaunch, 1});
  });
}
PER_THREAD_VARIANT(cuLaunchCooperativeKernel, _ptsz)

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction f, void** kernelParams,
                          void** extra) {
  return with_driver([&] {
    require(config != nullptr && (config->attrs != nullptr || config->numAttrs == 0));
    // The two APIs lay an attribute out alike.
    std::vector<cudaLaunchAttribute> attributes;
    for (const CUlaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
      attributes.push_back(std::bit_cast<cudaLaunchAttribute>(attribute));
    }
    return launch(f,
                  {.grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                   .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                   .shared_bytes = config->sharedMemBytes},
                  config->hStream, {kernelParams, extra}, attributes);
  });
}
PER_THREAD_VARIANT(cuLaunchKernelEx, _ptsz)

CUresult cuFuncGetAttribute(int* pi, CUfunction_attribute attrib, CUfunction hfunc) {
  return with_driver([&] { set_output(pi, kernel_attribute(loaded(hfunc), attrib)); });
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
  return with_driver([&] { set_kernel_attribute(loaded(hfunc), attrib, value); });
}

CUresult cuFuncSetCacheConfig(CUfunction hfunc, CUfunc_cache config) {
  return with_driver([&] {
    loaded(hfunc);
    checked_cache_preference(config);
  });
}

CUresult cuKernelGetFunction(CUfunction* pFunc, CUkernel kernel) {
  return with_context([&](Context& context) {
    set_output(pFunc,
               to_cuda<CUfunction>(context.modules.function(*object_of<KernelName>(kernel))));
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize) {
  return with_driver(
      [&] { set_output(numBlocks, occupancy_of(loaded(func), blockSize, dynamicSMemSize, 0)); });
}
