// Linear filtering blends neighbouring texels, and an integer result could not hold the blend.
#include "harness/probe/case.h"
#include "harness/probe/texture_image.h"

const Case kCase{
    .summary = "A texture is to filter linearly, and to return integers",
    .fix = "Read the texels as normalized floats",
    .expect = {.errors = {cudaErrorInvalidFilterSetting}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorInvalidFilterSetting"},
};

void run(Trial& trial) {
  const GrayImage image(8);
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = trial.fixed() ? cudaReadModeNormalizedFloat : cudaReadModeElementType;

  cudaTextureObject_t texture = 0;
  TRIGGER(cudaCreateTextureObject(&texture, image.resource(), &sampling, nullptr));
  if (texture != 0) THEN(cudaDestroyTextureObject(texture));
}
