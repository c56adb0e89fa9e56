// A host function runs on one of the driver's own threads, and may not call CUDA at all. NVIDIA
// says that this may be refused, and does not promise it.
#include <functional>

#include "harness/probe/case.h"
#include "harness/probe/streams.h"

const Case kCase{
    .summary = "A stream's host function makes a CUDA call",
    .fix = "Let the host function only signal, and make the call from a thread of your own",
    .expect = {.errors = {cudaErrorNotPermitted}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaLaunchHostFunc"},
};

void run(Trial& trial) {
  const OwnedStream uploads;
  const auto check_uploads = [&] { TRIGGER(cudaStreamQuery(uploads)); };
  std::function<void()> when_done = [&] {
    if (!trial.fixed()) check_uploads();
  };
  const auto call = [](void* function) { (*static_cast<std::function<void()>*>(function))(); };

  StreamHold work(trial.stream());
  SETUP(cudaLaunchHostFunc(trial.stream(), call, &when_done));
  work.release();
  UNCHECKED(cudaStreamSynchronize(trial.stream()));
  if (trial.fixed()) check_uploads();
}
