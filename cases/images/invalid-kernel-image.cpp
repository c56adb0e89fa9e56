// The call that takes a module's contents is given its file name. Both are strings, so it compiles.
#include "harness/probe/case.h"
#include "harness/probe/libraries.h"
#include "kernels/empty_kernel_ptx.h"

const Case kCase{
    .summary = "A file's name is loaded as if it were device code",
    .fix = "Pass the contents, or use cudaLibraryLoadFromFile",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kLibraryApi}},
    .expect = {.errors = {cudaErrorInvalidKernelImage, cudaErrorInvalidPtx}},
    .evidence = {Evidence::kReported,
                 "lupinemachines/lupine#440: the driver answers such bytes with 200"},
};

void run(Trial& trial) {
  start_cuda_with_eager_loading();
  const std::string code = trial.fixed() ? empty_kernel_ptx() : "kernels/idle.ptx";
  cudaLibrary_t library = nullptr;
  TRIGGER(cudaLibraryLoadData(&library, code.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
}
