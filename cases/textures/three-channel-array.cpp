// An RGB image has three channels. Texture hardware has formats for one, two and four.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "A CUDA array is asked for with three channels",
    .fix = "Pad the pixels to four channels",
    .expect = {.errors = {cudaErrorInvalidChannelDescriptor, cudaErrorInvalidValue}},
    .evidence =
        {Evidence::kDocumented,
         "driver_types.h, cudaErrorInvalidChannelDescriptor (20); cudaMallocArray lists only 1"},
};

void run(Trial& trial) {
  const int alpha_bits = trial.fixed() ? 8 : 0;
  const cudaChannelFormatDesc format =
      cudaCreateChannelDesc(8, 8, 8, alpha_bits, cudaChannelFormatKindUnsigned);
  cudaArray_t image = nullptr;
  if (TRIGGER(cudaMallocArray(&image, &format, 64, 64)) == cudaSuccess) THEN(cudaFreeArray(image));
}
