#pragma once

#include "harness/probe/tracer.h"

namespace gpufault::probe {

// A small one-channel CUDA array of unsigned integers, described as a texture's resource.
class GrayImage {
 public:
  explicit GrayImage(int bits) {
    const cudaChannelFormatDesc format =
        cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindUnsigned);
    resource_.resType = cudaResourceTypeArray;
    PROBE_SETUP(cudaMallocArray(&resource_.res.array.array, &format, 64, 64));
  }
  ~GrayImage() { cudaFreeArray(resource_.res.array.array); }
  GrayImage(const GrayImage&) = delete;
  GrayImage& operator=(const GrayImage&) = delete;

  [[nodiscard]] const cudaResourceDesc* resource() const { return &resource_; }

 private:
  cudaResourceDesc resource_{};
};

}  // namespace gpufault::probe
