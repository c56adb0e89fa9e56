#pragma once

#include <benchmark/benchmark.h>

#include <string>

// How many targets have been missed. The program's exit status.
inline int& missed_targets() {
  static int count = 0;
  return count;
}

inline void judge_target(benchmark::State& state, bool is_met, const std::string& target) {
  state.SetLabel((is_met ? "met: " : "MISSED: ") + target);
  if (!is_met) ++missed_targets();
}
