// A job script exports CUDA_VISIBLE_DEVICES=$GPUS, and $GPUS is not set. An empty list does not
// mean "all": it hides every GPU.
#include <cstdlib>

#include "harness/probe/case.h"

const Case kCase{
    .summary = "An empty CUDA_VISIBLE_DEVICES hides every GPU",
    .fix = "Leave the variable unset, or list the devices to use",
    .startup = Startup::kCold,
    .needs = {.gpus = 0, .features = {Need::kDriverLibrary}},
    .expect = {.errors = {cudaErrorNoDevice}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorNoDevice"},
};

void run(Trial& trial) {
  if (!trial.fixed()) setenv("CUDA_VISIBLE_DEVICES", "", 1);
  int count = 0;
  TRIGGER(cudaGetDeviceCount(&count));
}
