// What the probe adds to a call, beside the two readings of the clock that it cannot do without.
#include "benchmarks/targets.h"
#include "harness/probe/tracer.h"

namespace gpufault::probe {
namespace {

constexpr int kCalls = 2'000'000;

template <typename Action>
double nanoseconds_each(const Action& action) {
  const std::int64_t start_ns = now_ns();
  for (int turn = 0; turn < kCalls; ++turn) action(turn);
  return static_cast<double>(now_ns() - start_ns) / kCalls;
}

// Only calls from one line are folded.
void traced_call(benchmark::State& state, int line_step) {
  while (state.KeepRunning()) {
    const double clocks_ns = nanoseconds_each([](int) {
      const std::int64_t begin_ns = now_ns();
      benchmark::DoNotOptimize(now_ns() - begin_ns);
    });
    const double traced_ns = nanoseconds_each([&](int turn) {
      if (trace().call_count == trace().calls.size()) trace().call_count = 0;
      traced(CallRole::kLater, {.name = "cudaStreamSynchronize", .line = turn * line_step},
             [] { return cudaSuccess; });
    });
    state.SetIterationTime(traced_ns / 1e9);
    state.counters["ratio_to_two_clock_reads"] = traced_ns / clocks_ns;
    judge_target(state, traced_ns <= 100, "at most 100 ns");
  }
}

BENCHMARK_CAPTURE(traced_call, folded, 0)->Iterations(1)->UseManualTime();
BENCHMARK_CAPTURE(traced_call, distinct, 1)->Iterations(1)->UseManualTime();

}  // namespace
}  // namespace gpufault::probe
