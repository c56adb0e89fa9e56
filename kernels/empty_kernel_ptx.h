#pragma once

#include <string>

// The PTX that nvcc would write for `__global__ void idle() {}`. Every CUDA 12 driver takes it.
inline std::string empty_kernel_ptx(const std::string& version = "7.0",
                                    const std::string& body = "ret;") {
  return ".version " + version + "\n.target sm_75\n.address_size 64\n" +
         ".visible .entry _Z4idlev() {\n" + body + "\n}\n";
}
