// A code generator leaves out a semicolon. Nothing checks PTX until the driver compiles it, on the
// user's machine.
#include "harness/probe/case.h"
#include "harness/probe/libraries.h"
#include "kernels/empty_kernel_ptx.h"

const Case kCase{
    .summary = "Generated PTX has a syntax error",
    .fix = "Run generated PTX through ptxas in tests, and read the driver's error log",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kLibraryApi}},
    .expect = {.errors = {cudaErrorInvalidPtx}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorInvalidPtx"},
};

void run(Trial& trial) {
  start_cuda_with_eager_loading();
  const std::string ptx = empty_kernel_ptx("7.0", trial.fixed() ? "ret;" : "ret");
  cudaLibrary_t library = nullptr;
  TRIGGER(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
}
