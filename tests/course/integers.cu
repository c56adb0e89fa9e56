// Every integer width, and the integer intrinsics.
#include <algorithm>
#include <bit>

#include "tests/course/check.cuh"

using U32 = std::uint32_t;
using U64 = unsigned long long;
using I64 = long long;

template <typename T>
__host__ __device__ U64 mix(T a, T b, T c) {
  const auto wide = [](T value) { return static_cast<U64>(value); };
  const T divisor = b == 0 || b == static_cast<T>(-1) ? T{7} : b;
  U64 hash = 0;
  const auto add = [&](auto value) { hash = (hash * 1000003) ^ wide(static_cast<T>(value)); };
  add(wide(a) + wide(b));
  add(wide(a) - (wide(b) * wide(c)));
  add(a / divisor);
  add(a % divisor);
  add(a / 10);
  add(a % 8);
  add(a >> (wide(c) % (8 * sizeof(T))));
  add(wide(a) << (wide(c) % (8 * sizeof(T))));
  add((a & b) | (~a ^ c));
  add(a < b ? a : b);
  add(a >= c && b != c);
  add((a >> 3) & 15);
  return hash;
}

__host__ __device__ int choose(int selector, int value) {
  switch (selector & 15) {
    case 0:
      return value / 3;
    case 1:
      return value ^ 0x55;
    case 2:
      return value >> 2;
    case 3:
      return value % 11;
    case 4:
      return ~value;
    case 5:
      return value & 0xff0;
    case 6:
      return value | 77;
    case 7:
      return value / 9;
    case 8:
      return value % 13;
    case 9:
      return value >> 7;
    case 11:
      return 42;
    default:
      return 0;
  }
}

__host__ __device__ int collatz_steps(U32 start) {
  int steps = 0;
  for (U64 value = (start % 1000) + 1; value != 1; ++steps) {
    value = value % 2 == 0 ? value / 2 : (3 * value) + 1;
  }
  return steps;
}

__host__ __device__ U64 wide_arithmetic(U64 a, U64 b, U64 c) {
  const __uint128_t sum =
      (static_cast<__uint128_t>(a) * b) + c - (static_cast<__uint128_t>(b) << 40U);
  return static_cast<U64>(sum >> 64U) ^ static_cast<U64>(sum % (c | 1U));
}

U64 reversed(U64 value, int bits) {
  U64 result = 0;
  for (int bit = 0; bit < bits; ++bit) result |= (value >> bit & 1U) << (bits - 1 - bit);
  return result;
}

U32 permuted(U32 low, U32 high, U32 selector) {
  U32 result = 0;
  for (unsigned place = 0; place < 4; ++place) {
    const U64 byte = ((U64{high} << 32U) | low) >> (8 * (selector >> (4 * place) & 7U)) & 0xffU;
    result |= byte << (8 * place);
  }
  return result;
}

int dot_bytes(int a, int b, int c) {
  I64 sum = c;
  for (int shift = 0; shift < 32; shift += 8) {
    sum += I64{static_cast<std::int8_t>(a >> shift)} * static_cast<std::int8_t>(b >> shift);
  }
  return static_cast<int>(sum);
}

void check_widths() {
  SAME(std::int8_t, 0, mix(a, b, c));
  SAME(std::uint8_t, 0, mix(a, b, c));
  SAME(std::int16_t, 0, mix(a, b, c));
  SAME(std::uint16_t, 0, mix(a, b, c));
  SAME(int, 0, mix(a, b, c));
  SAME(U32, 0, mix(a, b, c));
  SAME(I64, 0, mix(a, b, c));
  SAME(U64, 0, mix(a, b, c));
  SAME(U64, 0, wide_arithmetic(a, b, c));
  SAME(int, 0, choose(a, b));
  SAME(U32, 0, collatz_steps(a));
  SAME(int, 0, (I64{a} * b) + c);
  SAME(I64, 0, static_cast<short>(a) + static_cast<unsigned char>(b) + (c != 0));
}

void check_intrinsics() {
  AS(U32, 0, __popc(a), std::popcount(a));
  AS(U64, 0, __popcll(a), std::popcount(a));
  AS(int, 0, __clz(a), std::countl_zero(static_cast<U32>(a)));
  AS(I64, 0, __clzll(a), std::countl_zero(static_cast<U64>(a)));
  AS(int, 0, __ffs(a), __builtin_ffs(a));
  AS(I64, 0, __ffsll(a), __builtin_ffsll(a));
  AS(U32, 0, __brev(a), static_cast<U32>(reversed(a, 32)));
  AS(U64, 0, __brevll(a), reversed(a, 64));
  AS(U32, 0, __byte_perm(a, b, c & 0x7777U), permuted(a, b, c));
  AS(U32, 0, __funnelshift_l(a, a, c), std::rotl(a, static_cast<int>(c % 32)));
  AS(U32, 0, __funnelshift_rc(a, b, c),
     static_cast<U32>(((U64{b} << 32U) | a) >> std::min(c, 32U)));
  AS(int, 0, __mulhi(a, b), static_cast<int>((I64{a} * b) >> 32));
  AS(U64, 0, __umul64hi(a, b), static_cast<U64>((static_cast<__uint128_t>(a) * b) >> 64U));
  AS(U32, 0, __umul24(a, b), (a & 0xffffffU) * (b & 0xffffffU));
  AS(int, 0, __mul24(a, b), static_cast<int>(I64{(a << 8) >> 8} * ((b << 8) >> 8)));
  AS(U32, 0, __usad(a, b, c), (a > b ? a - b : b - a) + c);
  AS(int, 0, __hadd(a, b), static_cast<int>((I64{a} + b) >> 1));
  AS(int, 0, __dp4a(a, b, c), dot_bytes(a, b, c));
  AS(int, 0, max(abs(a / 2), min(b, c)), std::max(std::abs(a / 2), std::min(b, c)));
}

int main() {
  check_widths();
  check_intrinsics();
  return verdict();
}
