// The data set numbers its classes 1..10; the loss kernel indexes 0..9.
#include <cmath>

#include "harness/probe/case.h"
#include "kernels/nll_loss.cuh"

const Case kCase{
    .summary = "A label equal to the class count fails the loss kernel's assert",
    .fix = "Shift labels to 0..classes-1 when loading them",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorAssert},
               .stage = Stage::kLater,
               .context_lost = true,
               .output = "Assertion `label >= 0 && label < classes` failed"},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorAssert"},
};

void run(Trial& trial) {
  constexpr int kBatch = 10;
  constexpr int kClasses = 10;
  const int first_class = trial.fixed() ? 0 : 1;
  std::vector<int> host_labels(kBatch);
  for (int sample = 0; sample < kBatch; ++sample) host_labels[sample] = first_class + sample;

  const float guess = std::log(1.0F / kClasses);  // an untrained model: every class is as likely
  const DeviceArray<float> log_probs(std::size_t{kBatch} * kClasses, guess);
  const DeviceArray<int> labels(host_labels);
  const DeviceArray<float> loss(1);

  TRIGGER(nll_loss<<<1, 32, 0, trial.stream()>>>(log_probs.get(), labels.get(), loss.get(), kBatch,
                                                 kClasses, trial.marker()));
  if (trial.observe()) check_data(std::abs(loss.read()[0] + guess) < 1e-4F, "the loss");
}
