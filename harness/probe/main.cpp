// The life of a trial: prepare, run the case, check the context.
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "harness/probe/case.h"
#include "harness/probe/command_line.h"
#include "harness/probe/describe.h"
#include "harness/probe/health.h"
#include "harness/probe/lookout.h"
#include "harness/probe/standalone.h"
#include "harness/probe/watcher.h"

namespace {

void add_marker(Equipment& equipment, int delay_us) {
  void* on_host = nullptr;
  void* on_device = nullptr;
  PROBE_SETUP(cudaHostAlloc(&on_host, sizeof(unsigned), cudaHostAllocMapped));
  PROBE_SETUP(cudaHostGetDevicePointer(&on_device, on_host, 0));
  equipment.marker_flag_on_host = static_cast<unsigned*>(on_host);
  *equipment.marker_flag_on_host = 0;
  equipment.marker = {.flag = static_cast<unsigned*>(on_device), .delay_ns = delay_us * 1000ULL};
}

void run_trial(const TrialSettings& settings) {
  if (settings.launch == LaunchMode::kBlocking) setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  const bool warm = kCase.startup == Startup::kWarm;
  const bool runs_buggy_kernel = warm && kCase.hazard != Hazard::kNone;

  const bool times_fault = runs_buggy_kernel && kCase.expect.stage == Stage::kLater;

  Equipment equipment;
  std::optional<Watcher> watcher;
  if (times_fault) {
    // Lazy loading would put the module's load, and its synchronize, inside the timed launch.
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    equipment.watcher = &watcher.emplace();
  }
  if (warm) equipment.stream = create_context(settings.schedule);
  if (runs_buggy_kernel) prove_kernels_run(equipment.stream);
  std::optional<Lookout> lookout;
  if (times_fault) {
    add_marker(equipment, settings.delay_us);
    equipment.lookout = &lookout.emplace(settings, equipment.stream);
  }
  Trial trial(settings, equipment);
  run(trial);
  check_context(warm);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const CommandLine command_line = parse_command_line(arguments, kCase.summary);
  if (command_line.describe) {
    std::puts(describe(kCase).c_str());
    return EXIT_SUCCESS;
  }
  wire::Trace& log = trace();
  try {
    run_trial(command_line.settings);
    log.ending = wire::Ending::kFinished;
  } catch (const Stop& stopped) {
    log.ending = stopped.ending;
  }
  return has_runner() ? EXIT_SUCCESS : print_trace(log);
}
