// The toolkit's lib/stubs folder lets programs link on machines with no driver. Left in
// LD_LIBRARY_PATH, it hides the real driver.
#include "harness/probe/case.h"
#include "harness/probe/driver_swap.h"

// Runtime 12.0 takes the stub for an old driver. 12.4 and later know it for what it is.
constexpr cudaError_t kAlsoAccepted =
    CUDART_VERSION < 12040 ? cudaErrorInsufficientDriver : cudaErrorStubLibrary;

const Case kCase{
    .summary = "The runtime loads the toolkit's link-time stub in place of the driver",
    .fix = "Take the stubs folder out of LD_LIBRARY_PATH",
    .startup = Startup::kCold,
    .needs = {.gpus = 0, .features = {Need::kStubLibrary}},
    .expect = {.errors = {cudaErrorStubLibrary, kAlsoAccepted}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorStubLibrary"},
};

void run(Trial& trial) {
  if (!trial.fixed()) restart_with(DriverLibrary::kStub);
  int count = 0;
  TRIGGER(cudaGetDeviceCount(&count));
}
