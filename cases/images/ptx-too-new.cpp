// A driver compiles PTX from its own release or earlier ones. Here a version from the future stands
// for a toolkit that is newer than the driver.
#include "harness/probe/case.h"
#include "harness/probe/libraries.h"
#include "kernels/empty_kernel_ptx.h"

const Case kCase{
    .summary = "PTX comes from a newer toolkit than the driver knows",
    .fix = "Update the driver, build with an older toolkit, or ship machine code",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kLibraryApi}},
    .expect = {.errors = {cudaErrorUnsupportedPtxVersion}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorUnsupportedPtxVersion"},
};

void run(Trial& trial) {
  start_cuda_with_eager_loading();
  const std::string ptx = empty_kernel_ptx(trial.fixed() ? "7.0" : "19.9");
  cudaLibrary_t library = nullptr;
  TRIGGER(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
}
