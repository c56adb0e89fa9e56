// Each epoch pins the data set, and none unpins it. Registrations are not counted.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "A range of host memory is registered twice",
    .fix = "Unregister a range before registering it again, or register it once",
    .expect = {.errors = {cudaErrorHostMemoryAlreadyRegistered}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorHostMemoryAlreadyRegistered"},
};

void run(Trial& trial) {
  std::vector<char> data_set(65536);
  SETUP(cudaHostRegister(data_set.data(), data_set.size(), cudaHostRegisterDefault));
  if (trial.fixed()) SETUP(cudaHostUnregister(data_set.data()));

  TRIGGER(cudaHostRegister(data_set.data(), data_set.size(), cudaHostRegisterDefault));
  UNCHECKED(cudaHostUnregister(data_set.data()));
}
