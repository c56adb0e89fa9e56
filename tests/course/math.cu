// The math library. Each bound is CUDA's documented error plus the host library's.
#include "tests/course/check.cuh"

template <typename T>
void check_functions() {
  SAME(T, 3, std::exp(a));
  SAME(T, 3, std::exp2(a));
  SAME(T, 3, std::expm1(a));
  SAME(T, 3, std::log(a));
  SAME(T, 3, std::log2(a));
  SAME(T, 4, std::log10(a));
  SAME(T, 3, std::log1p(a));
  SAME(T, 5, std::pow(a, b));
  SAME(T, 3, std::sin(a));
  SAME(T, 3, std::cos(a));
  SAME(T, 5, std::tan(a));
  SAME(T, 3, std::asin(a));
  SAME(T, 3, std::acos(a));
  SAME(T, 4, std::atan2(a, b));
  SAME(T, 5, std::sinh(a));
  SAME(T, 4, std::cosh(a));
  SAME(T, 4, std::tanh(a));
  SAME(T, 3, std::erf(a));
  SAME(T, 4, std::cbrt(a));
  SAME(T, 4, std::hypot(a / 2, b / 2));
  SAME(T, 0, std::fmod(a, b));
  SAME(T, 0, std::ldexp(a, 5));
}

int main() {
  check_functions<float>();
  check_functions<double>();
  AS(float, 3, rsqrtf(a), 1 / std::sqrt(a));
  AS(double, 2, rsqrt(a), 1 / std::sqrt(a));
  AS(float, 4, __expf(std::fmod(a, 2.0F)), std::exp(std::fmod(a, 2.0F)));
  AS(float, 4, __logf(std::fabs(a) + 2), std::log(std::fabs(a) + 2));
  AS(float, 8, __cosf(std::fmod(a, 1.0F)), std::cos(std::fmod(a, 1.0F)));
  AS(float, 2, __fdividef(a, 3), a / 3);
  return verdict();
}
