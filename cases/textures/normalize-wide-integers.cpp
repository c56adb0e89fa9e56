// A depth map moves from 16 to 32 bits. Hardware scales only 8- and 16-bit integers to the range
// 0..1.
#include "harness/probe/case.h"
#include "harness/probe/texture_image.h"

const Case kCase{
    .summary = "A texture of 32-bit integers is to be read as normalized floats",
    .fix = "Read the integers as they are, and scale them in the kernel",
    .expect = {.errors = {cudaErrorInvalidNormSetting}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorInvalidNormSetting"},
};

void run(Trial& trial) {
  const GrayImage depth_map(32);
  cudaTextureDesc sampling{};
  sampling.readMode = trial.fixed() ? cudaReadModeElementType : cudaReadModeNormalizedFloat;

  cudaTextureObject_t texture = 0;
  TRIGGER(cudaCreateTextureObject(&texture, depth_map.resource(), &sampling, nullptr));
  if (texture != 0) THEN(cudaDestroyTextureObject(texture));
}
