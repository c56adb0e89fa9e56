// The runtime's way to reach the driver's functions.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/driver_functions.h"

using namespace gpufault::emulator;

namespace {

cudaError_t find_entry_point(const char* name, void** address, unsigned version,
                             unsigned long long flags, cudaDriverEntryPointQueryResult* result) {
  return with_driver([&] {
    set_output(address, nullptr);
    require(name != nullptr && version <= CUDART_VERSION &&
            flags <= cudaEnablePerThreadDefaultStream);
    const bool is_per_thread = flags == cudaEnableDefault
                                   ? host_thread().is_in_per_thread_call
                                   : flags == cudaEnablePerThreadDefaultStream;
    const DriverFunction function =
        find_driver_function(name, static_cast<int>(version), is_per_thread);
    *address = function.address;
    set_optional_output(result, static_cast<cudaDriverEntryPointQueryResult>(function.result));
  });
}

}  // namespace

// CUDA 13 deprecates this function, which a definition has to mention.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** funcPtr, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* driverStatus) {
  const ApiCall call;
  return find_entry_point(symbol, funcPtr, CUDART_VERSION, flags, driverStatus);
}
PER_THREAD_VARIANT(cudaGetDriverEntryPoint, _ptsz)
#pragma GCC diagnostic pop

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* driverStatus) {
  const ApiCall call;
  return find_entry_point(symbol, funcPtr, cudaVersion, flags, driverStatus);
}
PER_THREAD_VARIANT(cudaGetDriverEntryPointByVersion, _ptsz)
#endif
