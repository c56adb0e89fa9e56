// From pinned memory, cudaMemcpyAsync returns before it has read anything. The loader refills the
// buffer at once, and the GPU gets the next batch in place of this one.
#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A pinned buffer is refilled before its asynchronous copy has run",
    .fix = "Wait for the copy, or for an event after it, before reusing the buffer",
    .expect = {.stage = Stage::kNever},
    .evidence = {Evidence::kDocumented, "CUDA Runtime API, API synchronization behavior"},
};

void run(Trial& trial) {
  const DeviceArray<int> on_device(1);
  void* pinned = nullptr;
  SETUP(cudaMallocHost(&pinned, sizeof(int)));
  int& batch = *static_cast<int*>(pinned);
  StreamHold earlier_work(trial.stream());

  batch = 1;
  TRIGGER(cudaMemcpyAsync(on_device.get(), &batch, sizeof batch, cudaMemcpyHostToDevice,
                          trial.stream()));
  if (trial.fixed()) {
    earlier_work.release();
    THEN(cudaStreamSynchronize(trial.stream()));
  }
  batch = 2;
  earlier_work.release();
  if (trial.observe()) check_data(on_device.read()[0] == 1, "the uploaded batch");
  THEN(cudaFreeHost(pinned));
}
