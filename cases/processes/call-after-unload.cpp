// A global object owns device memory. It was constructed before CUDA started, so it is destroyed
// after CUDA has shut down. The program runs in a child, so that its exit can be watched.
#include <cstdlib>
#include <utility>

#include "harness/probe/case.h"
#include "harness/probe/worker_process.h"

const Case kCase{
    .summary = "A global object's destructor calls CUDA after the runtime has unloaded",
    .fix = "Release device memory before main returns",
    .startup = Startup::kCold,
    .expect = {.errors = {cudaErrorCudartUnloading}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorCudartUnloading"},
};

namespace {

struct Cache {
  Trial* owner = nullptr;
  void* buffer = nullptr;

  void release() {
    if (buffer == nullptr) return;
    Trial& trial = *owner;
    TRIGGER(cudaFree(std::exchange(buffer, nullptr)));
  }
  ~Cache() { release(); }
} cache;

}  // namespace

void run(Trial& trial) {
  WorkerProcess program([&](const std::string&) {
    cache.owner = &trial;
    SETUP(cudaMalloc(&cache.buffer, 1024));
    if (trial.fixed()) cache.release();
    std::exit(EXIT_SUCCESS);  // as returning from main does
  });
  program.run();
}
