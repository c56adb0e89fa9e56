// A module is loaded by a relative path, which works only from the folder where it was built.
#include "harness/probe/case.h"
#include "harness/probe/libraries.h"
#include "kernels/empty_kernel_ptx.h"

const Case kCase{
    .summary = "A module's file is not where the program looks for it",
    .fix = "Embed the code in the program, or find the file by an absolute path",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kLibraryApi}},
    .expect = {.errors = {cudaErrorFileNotFound, cudaErrorInvalidValue}},
    .evidence =
        {Evidence::kDocumented,
         "driver_types.h, cudaErrorFileNotFound (301); cudaLibraryLoadFromFile lists only 1"},
};

void run(Trial& trial) {
  start_cuda_with_eager_loading();
  const std::string embedded = empty_kernel_ptx();
  cudaLibrary_t library = nullptr;
  if (trial.fixed()) {
    TRIGGER(
        cudaLibraryLoadData(&library, embedded.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  } else {
    TRIGGER(cudaLibraryLoadFromFile(&library, "no-such-folder/idle.ptx", nullptr, nullptr, 0,
                                    nullptr, nullptr, 0));
  }
}
