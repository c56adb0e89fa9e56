// A library pins whatever buffer it is given, and this one came from cudaMallocHost. The error is
// not the "already registered" that the library knows to ignore.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaHostRegister is given memory from cudaMallocHost",
    .fix = "Register only pageable memory",
    .expect = {.errors = {cudaErrorInvalidValue, cudaErrorHostMemoryAlreadyRegistered}},
    .evidence = {Evidence::kReported,
                 "gpudirect/libgdsync#25 and openucx/ucx#3988, both on old drivers"},
};

void run(Trial& trial) {
  std::vector<char> pageable(65536);
  void* pinned = nullptr;
  SETUP(cudaMallocHost(&pinned, pageable.size()));
  void* buffer = trial.fixed() ? pageable.data() : pinned;

  if (TRIGGER(cudaHostRegister(buffer, pageable.size(), cudaHostRegisterDefault)) == cudaSuccess) {
    THEN(cudaHostUnregister(buffer));
  }
  UNCHECKED(cudaFreeHost(pinned));
}
