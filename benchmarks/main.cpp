#include <cstdlib>

#include "benchmarks/targets.h"

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  benchmark::AddCustomContext("backend", "emulator");
  benchmark::RunSpecifiedBenchmarks();
  return missed_targets() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
