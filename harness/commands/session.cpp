#include "harness/commands/session.h"

#include <array>
#include <ctime>
#include <utility>

#include "harness/commands/progress.h"
#include "harness/model/anonymize.h"
#include "harness/model/json.h"
#include "harness/report/run_summary.h"
#include "harness/runner/benchmark_export.h"
#include "harness/runner/host.h"
#include "harness/runner/interrupt.h"

namespace gpufault {
namespace {

// In the current folder. The process number keeps apart runs that start in the same second.
std::string default_result_name() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, sizeof "20000101-000000"> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &parts));
  return std::string("gpufault-") + stamp.data() + "-" + std::to_string(getpid()) + ".json";
}

}  // namespace

Session::Session(SessionFlags flags)
    : flags_(std::move(flags)),
      cases_(catalogue_.select(flags_.patterns)),
      out_(flags_.out.value_or(default_result_name())),
      benchmark_out_(flags_.benchmark_out),
      target_(find_target(installation_, flags_.options, find_gpu_sign("/"))) {
  if (benchmark_out_ && benchmark_out_->would_replace(out_)) {
    throw UsageError("--out and --benchmark-out name the same file");
  }
}

PlannedTrial Session::plan(const CaseInfo& info, TrialSettings settings) const {
  // The emulator reports within microseconds, so a GPU's bound would only waste time there.
  constexpr int kEmulatorBoundMs = 50;
  const bool is_emulated = target_.inventory.backend == Backend::kEmulator;
  settings.delay_us = flags_.delay_us;
  settings.bound_ms = flags_.bound_ms.value_or(is_emulated ? kEmulatorBoundMs : settings.bound_ms);
  return plan_trial(info, settings, target_, flags_.options);
}

ExitCode Session::run(const Plan& round, Format format, const std::string& description) const {
  // Whole rounds, so that drift during the run falls on every trial alike.
  Plan plan;
  for (int turn = 0; turn < flags_.repeat; ++turn)
    plan.insert(plan.end(), round.begin(), round.end());
  check_fault_budget(plan, flags_.options.max_faults);

  catch_interrupts();
  const TrialRunner runner{.installation = installation_,
                           .catalogue = catalogue_,
                           .timeout_s = flags_.options.timeout_s};
  RunResult result = [&] {
    Progress progress;
    if (!flags_.options.backend && target_.inventory.backend == Backend::kEmulator) {
      progress.note("no sign of an NVIDIA GPU, so the emulator is used");
    }
    if (!description.empty()) {
      progress.note("plan: " + description + ": " + std::to_string(plan.size()) +
                    " processes, interleaved");
    }
    return run_plan(plan, target_, runner, progress);
  }();

  // Shown before it is saved, so that a full disk does not cost both.
  if (!result.trials.empty()) {
    const Terminal terminal = Terminal::of(stdout);
    write_text(stdout, format_backend(result) + "\n" + format(result, terminal) +
                           format_trial_notes(result, terminal));
  }
  if (result.stopped_because) Progress().note("stopped: " + *result.stopped_because);
  save(result);
  obey_interrupt();
  return exit_code_of(plan, result);
}

void Session::save(RunResult& result) const {
  if (flags_.anonymous) anonymize(result);
  const std::string json = to_json(result);
  out_.write(json);
  write_text(stdout,
             format_totals(result) + ". Result saved to " + printable(out_.path().string()) + "\n");
  if (!benchmark_out_ || result.trials.empty() || interrupt_signal() != 0) return;
  benchmark_out_->write(to_benchmark_json(json, installation_));
  write_text(stdout, "Samples for Google Benchmark saved to " +
                         printable(benchmark_out_->path().string()) + "\n");
}

}  // namespace gpufault
