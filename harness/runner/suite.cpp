#include "harness/runner/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include "harness/runner/gpu_lock.h"
#include "harness/runner/interrupt.h"

namespace gpufault {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, sizeof "2000-01-01T00:00:00Z"> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

std::ptrdiff_t fault_count(const Plan& plan) {
  return std::ranges::count_if(plan, &PlannedTrial::faults_real_gpu);
}

void announce(const Plan& plan, RunListener& listener) {
  for (const std::string& name : withheld_variables(inherited_variables())) {
    listener.note(name + " is set; trials do not inherit it");
  }
  if (const auto faults = fault_count(plan); faults > 0) {
    listener.note(fmt::format(
        "this run will cause up to {} GPU fault{}, one at a time. Each may log an Xid, and some "
        "cluster monitors drain a node after two such runs in a day.",
        faults, faults == 1 ? "" : "s"));
  }
}

std::vector<Descriptor> lock_gpus(const Plan& plan, const Target& target, RunListener& listener) {
  std::set<std::string> uuids;  // in one order for everyone, so that two runs cannot deadlock
  for (const PlannedTrial& trial : plan) {
    for (const int ordinal : trial.real_gpus()) {
      uuids.insert(target.inventory.devices.at(ordinal).uuid.value_or("unknown"));
    }
  }
  std::vector<Descriptor> locks;
  locks.reserve(uuids.size());
  for (const std::string& uuid : uuids) {
    locks.push_back(
        lock_gpu(uuid, [&] { listener.note("waiting for another gpufault run on " + uuid); }));
  }
  return locks;
}

// Gives the reason to stop, if one arose.
std::optional<std::string> run_trials(const Plan& plan, const Target& target,
                                      const TrialRunner& runner, RunListener& listener,
                                      std::vector<TrialRecord>& records) {
  if (target.gpu_problem && std::ranges::any_of(plan, &PlannedTrial::lacks_gpu)) {
    return target.gpu_problem;
  }
  announce(plan, listener);
  const std::vector<Descriptor> locks = lock_gpus(plan, target, listener);
  std::set<int> faulted;
  for (const PlannedTrial& planned : plan) {
    if (interrupt_signal() != 0) return "interrupted";
    listener.trial_starts(records.size(), plan.size(), planned.info->name);
    TrialOutcome outcome = runner.run(planned);
    if (outcome.record) records.push_back(std::move(*outcome.record));
    if (outcome.stop_reason) return outcome.stop_reason;
    if (!planned.faults_real_gpu()) continue;
    for (const int ordinal : planned.real_gpus()) faulted.insert(ordinal);
  }
  for (const int ordinal : faulted) {
    if (auto problem = runner.check_health(ordinal)) return problem;
  }
  return std::nullopt;
}

}  // namespace

void check_fault_budget(const Plan& plan, int max_faults) {
  if (const auto faults = fault_count(plan); faults > max_faults) {
    throw UsageError(fmt::format(
        "this run would cause {0} GPU faults, and --max-faults is {1}; select less, or pass "
        "--max-faults {0}",
        faults, max_faults));
  }
}

RunResult run_plan(const Plan& plan, const Target& target, const TrialRunner& runner,
                   RunListener& listener) {
  RunResult run{.started = utc_now(), .environment = target.environment};
  std::set<const CaseInfo*> listed;
  for (const PlannedTrial& planned : plan) {
    if (listed.insert(planned.info).second) run.cases.push_back(*planned.info);
  }
  try {
    run.stopped_because = run_trials(plan, target, runner, listener, run.trials);
  } catch (const std::exception& error) {
    run.stopped_because = error.what();
  }
  run.complete = !run.stopped_because;
  return run;
}

ExitCode exit_code_of(const Plan& plan, const RunResult& run) {
  if (!run.complete) return ExitCode::kCouldNotGoOn;
  if (std::ranges::any_of(run.trials, is_failure, &TrialRecord::verdict)) {
    return ExitCode::kUnexpected;
  }
  const auto is_skip = [](const TrialRecord& trial) { return trial.verdict == Verdict::kSkip; };
  const bool fell_short = std::ranges::all_of(run.trials, is_skip) ||
                          std::ranges::any_of(plan, &PlannedTrial::lacks_gpu);
  return fell_short ? ExitCode::kSkipped : ExitCode::kAsExpected;
}

}  // namespace gpufault
