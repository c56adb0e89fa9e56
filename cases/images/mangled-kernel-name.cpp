// A kernel is looked up by its name in the source, but C++ has mangled that name.
#include "harness/probe/case.h"
#include "harness/probe/libraries.h"
#include "kernels/empty_kernel_ptx.h"

const Case kCase{
    .summary = "A loaded module has no kernel of the name asked for",
    .fix = "Use the mangled name, or declare the kernel extern \"C\"",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kLibraryApi}},
    .expect = {.errors = {cudaErrorSymbolNotFound}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaLibraryGetKernel"},
};

void run(Trial& trial) {
  start_cuda_with_eager_loading();
  const std::string ptx = empty_kernel_ptx();
  cudaLibrary_t library = nullptr;
  SETUP(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));

  cudaKernel_t kernel = nullptr;
  TRIGGER(cudaLibraryGetKernel(&kernel, library, trial.fixed() ? "_Z4idlev" : "idle"));
}
