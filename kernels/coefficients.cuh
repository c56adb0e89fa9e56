#pragma once

inline constexpr int kCoefficients = 4;

static __constant__ int coefficients[kCoefficients];

static __global__ void sum_coefficients(int* sum) {
  for (const int coefficient : coefficients) *sum += coefficient;
}
