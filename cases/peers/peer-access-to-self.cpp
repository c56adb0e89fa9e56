// A loop enables access to every device, and forgets to leave out the current one.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "Peer access is enabled from a device to itself",
    .fix = "Leave the current device out of the loop",
    .evidence = {Evidence::kUnknown, "the runtime's documents imply 101, and the driver's say 201"},
};

void run(Trial& trial) {
  int current = 0;
  if (trial.fixed()) {
    TRIGGER(cudaGetDevice(&current));
  } else {
    TRIGGER(cudaDeviceEnablePeerAccess(current, 0));
  }
}
