#pragma once

#include <cublas_api.h>

// cuBLAS's header leaves this type open.
struct cublasContext {  // NOLINT(readability-identifier-naming)
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;  // It is only kept: no mode lowers the precision.
};
