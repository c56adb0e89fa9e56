// Starting the driver, and finding its version, functions and errors.
#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "emulator/api/driver/entry.h"
#include "emulator/api/driver_functions.h"
#include "emulator/checks/error_names.h"

namespace wire = gpufault::wire;
using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

void describe_error(CUresult code, const char** text, const char* gpufault::RuntimeError::* part) {
  set_output(text, nullptr);
  notify(&Hooks::error_read, static_cast<Status>(code));
  const auto error = look_up_in_driver(code);
  if (!error) fail(Status::kInvalidValue, "the driver has no error with that number");
  *text = *error.*part;
}

// As in "libcudnn.so.9".
std::string file_that_holds(const void* code) {
  Dl_info place{};
  return dladdr(code, &place) != 0 ? std::filesystem::path(place.dli_fname).filename() : "";
}

}  // namespace

CUresult cuInit(unsigned Flags) {
  const ApiCall call;
  if (Flags != 0) return at_any_time([] { fail(Status::kInvalidValue, "the flags must be 0"); });
  start_driver();
  return to_result(run_call([] { return system().machine.start_status; }));
}

CUresult cuDriverGetVersion(int* driverVersion) {
  return at_any_time([&] { set_output(driverVersion, CUDA_VERSION); });
}

CUresult cuGetErrorName(CUresult error, const char** pStr) {
  return at_any_time([&] { describe_error(error, pStr, &gpufault::RuntimeError::name); });
}

CUresult cuGetErrorString(CUresult error, const char** pStr) {
  return at_any_time([&] { describe_error(error, pStr, &gpufault::RuntimeError::message); });
}

CUresult cuGetProcAddress(const char* symbol, void** pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* symbolStatus) {
  return at_any_time([&] {
    set_output(pfn, nullptr);
    require(symbol != nullptr && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    require(cudaVersion <= CUDA_VERSION, "the version is newer than the driver's");
    const DriverFunction function = find_driver_function(
        symbol, cudaVersion, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    *pfn = function.address;
    set_optional_output(symbolStatus, static_cast<CUdriverProcAddressQueryResult>(function.result));
  });
}

// The form from before CUDA 12 has no status, and so returns an error instead.
#pragma push_macro("cuGetProcAddress")
#undef cuGetProcAddress
// NOLINTNEXTLINE(readability-identifier-naming): the header no longer declares it
extern "C" CUresult cuGetProcAddress(const char* symbol, void** pfn, int version,
                                     cuuint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(symbol, pfn, version, flags, nullptr);
  return result == CUDA_SUCCESS && *pfn == nullptr ? CUDA_ERROR_NOT_FOUND : result;
}
#pragma pop_macro("cuGetProcAddress")

// The tables are undocumented, so the emulator never provides one. Any caller but a compiler would
// turn the refusal into an error that looks like the program's own.
CUresult cuGetExportTable(const void** ppExportTable, const CUuuid* /*pExportTableId*/) {
  set_optional_output(ppExportTable, nullptr);
  const std::string caller = file_that_holds(__builtin_return_address(0));
  // NVIDIA's compilers ask for the tables too, and carry on without them.
  if (caller.starts_with("libnvrtc") || caller.starts_with("libnvJitLink"))
    return CUDA_ERROR_NOT_SUPPORTED;
  const ApiCall call;
  wire::Gap gap = wire::Gap::kPrivateInterface;
  if (caller.starts_with("libcudnn")) gap = wire::Gap::kCudnn;
  if (caller.starts_with("libnccl")) gap = wire::Gap::kNccl;
  if (caller.starts_with("lib")) {
    not_emulated(caller + ", which needs the driver's private interface (cuGetExportTable)",
                 kUsualWorkaround, gap);
  }
  not_emulated(
      "the driver's private interface (cuGetExportTable), which a statically linked runtime and "
      "NVIDIA's libraries need",
      "build with -cudart shared and without those libraries, or run this program on a GPU", gap);
}
