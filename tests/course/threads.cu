// Threads that work together: shuffles, votes, barriers, atomics and locks.
#include <cooperative_groups.h>

#include <algorithm>
#include <bit>

#include "tests/course/check.cuh"

constexpr unsigned kAll = 0xffffffff;
constexpr int kThreads = 96;

struct Exchanged {
  int from_lane, from_above, from_below, from_partner, in_tile, across_branches, count, prefix;
  double wide;
  unsigned ballot, alike;
  bool any, all;
};

__host__ __device__ int value_of(int thread) { return (thread * 37) % 11; }

__device__ __noinline__ int swap_halves(int value) { return __shfl_xor_sync(kAll, value, 16); }

__global__ void exchange(Exchanged* out) {
  const int thread = static_cast<int>(threadIdx.x);
  const int value = value_of(thread);
  Exchanged& own = out[thread];
  own.from_lane = __shfl_sync(kAll, value, 13, 8);
  own.from_above = __shfl_down_sync(kAll, value, 3, 16);
  own.from_below = __shfl_up_sync(kAll, value, 2);
  own.from_partner = __shfl_xor_sync(kAll, value, 5);
  own.wide = __shfl_sync(kAll, value + 0.1, 31);
  own.ballot = __ballot_sync(kAll, value > 4);
  own.alike = __match_any_sync(kAll, value);
  own.any = __any_sync(kAll, thread == 40) != 0;
  own.all = __all_sync(kAll, thread != 40) != 0;
  own.count = __syncthreads_count(value > 4);
  namespace groups = cooperative_groups;
  own.in_tile = groups::tiled_partition<4>(groups::this_thread_block()).shfl(value, 1);
  if (thread % 32 < 16) {
    own.across_branches = swap_halves(value) + 100;
  } else {
    own.across_branches = __shfl_xor_sync(kAll, -value, 16);
  }
  __shared__ int sums[kThreads];
  sums[thread] = value;
  for (int reach = 1; reach < 32; reach *= 2) {
    __syncwarp();
    const int before = thread % 32 >= reach ? sums[thread - reach] : 0;
    __syncwarp();
    sums[thread] += before;
  }
  own.prefix = sums[thread];
}

void check_exchange(const Exchanged& got, int thread) {
  const int lane = thread % 32;
  const int first = thread - lane;
  unsigned ballot = 0;
  unsigned alike = 0;
  int prefix = 0;
  for (int other = 0; other < 32; ++other) {
    ballot |= static_cast<unsigned>(value_of(first + other) > 4) << other;
    alike |= static_cast<unsigned>(value_of(first + other) == value_of(thread)) << other;
    prefix += other <= lane ? value_of(first + other) : 0;
  }
  int count = 0;
  for (int other = 0; other < kThreads; ++other) count += value_of(other) > 4 ? 1 : 0;
  CHECK(got.from_lane == value_of((thread / 8 * 8) + 5));
  CHECK(got.from_above == value_of(thread % 16 < 13 ? thread + 3 : thread));
  CHECK(got.from_below == value_of(lane >= 2 ? thread - 2 : thread));
  CHECK(got.from_partner == value_of(thread ^ 5));
  CHECK(got.wide == value_of(first + 31) + 0.1);
  CHECK(got.ballot == ballot && got.alike == alike && got.count == count && got.prefix == prefix);
  CHECK(got.any == (first == 32) && got.all == (first != 32));
  CHECK(got.in_tile == value_of((thread / 4 * 4) + 1));
  CHECK(got.across_branches == (lane < 16 ? 100 - value_of(thread ^ 16) : value_of(thread ^ 16)));
}

struct Totals {
  int sum, least, most, lock, guarded, arrived, saw_all, bins[11];
  unsigned ring, bits;
  unsigned long long wide;
  float real;
  double precise;
};

__global__ void accumulate(Totals* totals) {
  __shared__ int bins[11];
  const int value = value_of(static_cast<int>(threadIdx.x));
  if (threadIdx.x < 11) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[value], 1);
  __syncthreads();
  if (threadIdx.x < 11) atomicAdd(&totals->bins[threadIdx.x], bins[threadIdx.x]);
  atomicSub(&totals->sum, value);
  atomicMin(&totals->least, value - 4);
  atomicMax(&totals->most, value);
  atomicInc(&totals->ring, 9);
  atomicOr(&totals->bits, 1U << value);
  atomicAdd(&totals->wide, 1ULL << 40U);
  atomicAdd(&totals->real, 0.25F);
  atomicAdd(&totals->precise, 0.5);
}

// Lanes of one warp contend for the lock, and then each block waits for all the others.
__global__ void take_turns(Totals* totals) {
  while (atomicCAS(&totals->lock, 0, 1) != 0) {
  }
  volatile int& guarded = totals->guarded;
  guarded = guarded + 1;
  __threadfence();
  atomicExch(&totals->lock, 0);
  __syncthreads();
  if (threadIdx.x != 0) return;
  atomicAdd(&totals->arrived, 1);
  while (*static_cast<volatile int*>(&totals->arrived) < static_cast<int>(gridDim.x)) {
  }
  atomicAdd(&totals->saw_all, guarded);
}

void check_totals() {
  constexpr int kBlocks = 3;
  constexpr int kInAll = kBlocks * kThreads;
  auto* totals = managed<Totals>(1);
  OK(cudaMemset(totals, 0, sizeof *totals));
  accumulate<<<kBlocks, kThreads>>>(totals);
  take_turns<<<kBlocks, kThreads>>>(totals);
  OK(cudaDeviceSynchronize());
  int sum = 0;
  int bins[11] = {};
  for (int thread = 0; thread < kThreads; ++thread) {
    sum -= kBlocks * value_of(thread);
    bins[value_of(thread)] += kBlocks;
  }
  CHECK(std::ranges::equal(bins, totals->bins));
  CHECK(totals->sum == sum && totals->least == -4 && totals->most == 10);
  CHECK(totals->ring == kInAll % 10 && totals->bits == 0x7ff && totals->wide >> 40U == kInAll);
  CHECK(totals->real == kInAll * 0.25F && totals->precise == kInAll * 0.5);
  CHECK(totals->guarded == kInAll && totals->saw_all == kBlocks * kInAll);
}

int main() {
  auto* exchanged = managed<Exchanged>(kThreads);
  exchange<<<1, kThreads>>>(exchanged);
  OK(cudaDeviceSynchronize());
  for (int thread = 0; thread < kThreads; ++thread) check_exchange(exchanged[thread], thread);
  check_totals();
  return verdict();
}
