#include "harness/compare/fleet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "harness/compare/environment_changes.h"
#include "harness/compare/fleet_causes.h"
#include "harness/model/hash.h"

namespace gpufault::compare {
namespace {

std::string driver_of(const Behaviour& behaviour) {
  return behaviour.environment.driver.value_or("none");
}

// It covers all that the gate's judgement of outcomes depends on. Races and times differ from node
// to node, and so have no part in it.
std::string signature_of(const Behaviour& behaviour, const std::vector<model::Change>& own) {
  std::string text =
      fmt::format("{}\n{}\n{} {}\n", behaviour.stop.value_or(""), behaviour.shortfall.value_or(""),
                  behaviour.sees_xids, behaviour.gpu);
  for (const model::EnvironmentChange& fact : environment_changes({}, behaviour.environment))
    text += fact.what + "=" + fact.after + "\n";
  for (const auto& [name, info] : behaviour.cases)
    text += name + " " + info.family + " " + info.source_hash + "\n";
  for (const auto& [label, repeats] : behaviour.trials) {
    text += label + (repeats.ran() ? "\n" : " skipped\n");
    if (repeats.retries > 0) text += fmt::format("{} of {}\n", repeats.retries, repeats.count());
    if (!repeats.xids.empty() || !repeats.hardware_xids.empty())
      text += fmt::format("{} {}\n", repeats.xids, repeats.hardware_xids);
    for (const TrialEnd& end : steady_ends(repeats, repeats)) {
      text += end.text() + name_of(end.data) + (end.stage ? name_of(*end.stage) : "") + "\n";
    }
  }
  for (const model::Change& change : own) text += name_of(change.kind) + change.subject + "\n";
  return model::hash_of(text);
}

// No two real runs agree in every nanosecond.
std::string identity_of(const model::RunResult& run, const std::string& signature) {
  std::string text = signature + run.started + run.environment.host.value_or("");
  for (const model::Device& device : run.environment.devices) text += device.uuid.value_or("");
  for (const model::TrialRecord& trial : run.trials) {
    for (const std::int64_t number :
         {trial.calls.empty() ? 0 : trial.calls.back().end_ns,
          trial.latency.fault_to_report_ns.value_or(0),
          trial.latency.launch_to_report_ns.value_or(0),
          trial.latency.launch_to_completion_ns.value_or(0),
          std::int64_t{trial.devices.empty() ? 0 : trial.devices.front()}})
      text += std::to_string(number) + " ";
  }
  return model::hash_of(text);
}

// Counts the run's cells towards the fleet's, and keeps only the late ones.
void add_latency(model::Difference difference, DiffReport& report) {
  const model::LatencyCounts counts = std::exchange(difference.latency, {});
  model::LatencyCounts& total = report.latency;
  // The repeats that cells with too few samples need come before those that unclear cells do.
  if (counts.too_few > 0 && total.too_few == 0) total.repeats_needed.reset();
  if (counts.too_few > 0 || total.too_few == 0)
    total.repeats_needed = std::max(total.repeats_needed, counts.repeats_needed);
  total.same += counts.same;
  total.too_few += counts.too_few;
  total.unmeasured += counts.unmeasured;
  report.latency_unclear += static_cast<int>(
      std::ranges::count(difference.changes, model::ChangeKind::kUnclear, &model::Change::kind));
  std::erase_if(difference.changes, std::not_fn(is_late_report));
  if (!difference.changes.empty() || !difference.warnings.empty())
    report.slow_runs.push_back(std::move(difference));
}

// A line is still needed while any run fails by it.
void drop_cases_that_fail(const model::Difference& difference, std::set<std::string>& names) {
  for (const model::Change& change : difference.changes) {
    if (change.kind == model::ChangeKind::kPassedOnRetry ||
        (model::fails(change.kind) && change.kind != model::ChangeKind::kFix))
      names.erase(change.case_name);
  }
}

// A slow run leaves its group, so that no group is both red and green.
void add_group(const std::vector<std::size_t>& members, const std::vector<FleetRun>& runs,
               const model::Difference& difference, DiffReport& report) {
  for (const bool fails : {false, true}) {
    FleetGroup part;
    for (const std::size_t run : members) {
      if (runs[run].fails() == fails) part.runs.push_back(runs[run]);
    }
    if (part.runs.empty()) continue;
    part.difference = difference;
    part.difference.after = part.runs.front().label();
    report.groups.push_back(std::move(part));
  }
}

}  // namespace

RunDigest::RunDigest(const std::string& file, const model::RunResult& result)
    : run{.file = file,
          .host = result.environment.host,
          .driver = result.environment.driver,
          .device = device_used_by(result)},
      behaviour(behaviour_of(result)),
      times(times_of(run.label(), result)) {
  if (run.device) run.gpu = behaviour.gpu;
  behaviour.environment = without_identity(behaviour.environment);
  for (auto& [label, repeats] : behaviour.trials) repeats.reporters.clear();
  for (model::Change& change : result.comparison.value_or(model::Difference{}).changes) {
    if (model::fails(change.kind)) own_changes.push_back(std::move(change));
  }
  signature = signature_of(behaviour, own_changes);
  identity = identity_of(result, signature);
}

void Fleet::set_baseline(const std::string& file, const model::RunResult& run, Scope scope) {
  baseline_.emplace(file, run).times.label = file;
  scope_ = scope;
}

void Fleet::add(RunDigest digest) {
  if (!identities_.insert(digest.identity).second) {
    repeated_files_.push_back(digest.run.file);
    return;
  }
  if (baseline_) {  // The gate's own baseline counts, and no other.
    digest.own_changes.clear();
    digest.signature = signature_of(digest.behaviour, {});
  }
  const auto [entry, is_new] = index_by_signature_.emplace(digest.signature, groups_.size());
  if (is_new)
    groups_.push_back({std::move(digest.behaviour), std::move(digest.own_changes), entry->first});
  groups_[entry->second].runs.push_back(runs_.size());
  runs_.push_back(std::move(digest.run));
  times_.push_back(std::move(digest.times));
}

void Fleet::add_unreadable(const std::string& file, const std::string& problem) {
  unreadable_.push_back({.file = file, .problem = problem});
}

void Fleet::mark_known_failures(model::RunResult& run) const {
  compare::mark_known_failures(run, gate_.known_failures,
                               baseline_ ? &baseline_->behaviour : nullptr);
}

// Complete runs come first. Of two groups as large, the one that did more and did it better does,
// so that no order of files matters.
std::vector<const Fleet::Group*> Fleet::groups_by_size() const {
  std::vector<std::pair<std::tuple<bool, std::ptrdiff_t, int, std::string>, const Group*>> ranked;
  for (const Group& group : groups_) {
    int sound = 0;
    for (const auto& [label, repeats] : group.behaviour.trials)
      sound += repeats.ran() && !repeats.has_failure() && repeats.retries == 0 ? 1 : 0;
    ranked.emplace_back(std::tuple(group.behaviour.stop.has_value(), -std::ssize(group.runs),
                                   -sound, group.signature),
                        &group);
  }
  std::ranges::sort(ranked);
  std::vector<const Group*> by_size;
  by_size.reserve(ranked.size());
  for (const auto& [rank, group] : ranked) by_size.push_back(group);
  return by_size;
}

Behaviour Fleet::reference(const Group& largest) const {
  if (!baseline_) return largest.behaviour;
  Behaviour wanted = baseline_->behaviour;
  std::erase_if(wanted.trials, [&](const auto& trial) {
    return scope_ == Scope::kSelectedCases &&
           std::ranges::none_of(groups_, [&](const Group& group) {
             return group.behaviour.cases.contains(trial.second.case_name);
           });
  });
  return wanted;
}

// A run that could not start knows no driver, and fails for that already.
DriverCounts Fleet::count_drivers() const {
  DriverCounts counts;
  for (const Group& group : groups_) {
    if (group.behaviour.environment.driver || !group.behaviour.stop)
      counts[driver_of(group.behaviour)] += group.runs.size();
  }
  return counts;
}

model::Difference Fleet::judge(const Behaviour& reference, const Group& group,
                               const DriverCounts& drivers) const {
  const Behaviour& behaviour = group.behaviour;
  model::Difference difference = gate_.judge_outcomes(reference, behaviour);
  const std::optional<model::Change> wrong = gate_.wrong_driver(driver_of(behaviour), drivers);
  if (wrong && (behaviour.environment.driver || !behaviour.stop))
    difference.changes.push_back(*wrong);
  // With no baseline here, what a run found against its own must not be lost.
  model::Difference own{.changes = group.own_changes};
  std::erase_if(own.changes, [&](const model::Change& change) {
    return std::ranges::any_of(difference.changes, [&](const model::Change& found) {
      return found.subject == change.subject && found.fails();
    });
  });
  Excuses(gate_.known_failures, behaviour, nullptr).mark(own);
  gate_.judge_latency(own);
  for (model::Change& change : own.changes) {
    change.cause = (change.cause.empty() ? "differs" : change.cause) + ", against its own baseline";
    difference.changes.push_back(std::move(change));
  }
  difference.sort_by_gravity();
  return difference;
}

DiffReport Fleet::report() const {
  std::vector<std::string> hosts;
  hosts.reserve(runs_.size());
  for (const FleetRun& run : runs_) hosts.push_back(run.host.value_or(""));
  DiffReport report{.unreadable = unreadable_,
                    .missing_nodes = gate_.missing_nodes(hosts),
                    .repeated_files = repeated_files_};
  if (baseline_) {
    report.baseline = baseline_->run.file;
    report.baseline_driver = baseline_->run.driver;
  }
  const std::vector<const Group*> by_size = groups_by_size();
  const Behaviour wanted = by_size.empty() ? Behaviour{} : reference(*by_size.front());
  const DriverCounts drivers = count_drivers();
  std::vector<FleetRun> runs = runs_;
  std::vector<std::vector<std::size_t>> causes_by_run(runs.size());
  std::vector<model::Difference> differences;
  std::set<std::string> passing;
  for (const Group* group : by_size) {
    model::Difference& difference = differences.emplace_back(judge(wanted, *group, drivers));
    difference.before = report.baseline.value_or(runs[by_size.front()->runs.front()].label());
    const std::vector<std::size_t> causes = add_causes(difference, report.causes);
    const model::RunVerdict if_failing =
        group->behaviour.stop ? model::RunVerdict::kIncomplete : model::RunVerdict::kFail;
    for (const std::size_t run : group->runs) {
      causes_by_run[run] = causes;
      if (difference.fails()) runs[run].verdict = if_failing;
    }
    for (std::string& name :
         Excuses(gate_.known_failures, group->behaviour, nullptr).unneeded(difference))
      passing.insert(std::move(name));
  }
  for (const model::Difference& difference : differences) drop_cases_that_fail(difference, passing);
  report.known_failures_that_pass.assign(passing.begin(), passing.end());

  std::vector<model::Difference> latencies =
      compare_fleet_latencies(baseline_ ? &baseline_->times : nullptr, times_);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    gate_.judge_latency(latencies[run]);
    for (const std::size_t cause : add_causes(latencies[run], report.causes))
      causes_by_run[run].push_back(cause);
    if (latencies[run].fails() && !runs[run].fails()) runs[run].verdict = model::RunVerdict::kFail;
    add_latency(std::move(latencies[run]), report);
  }
  name_nodes(causes_by_run, runs, report);

  for (std::size_t index = 0; index < by_size.size(); ++index)
    add_group(by_size[index]->runs, runs, differences[index], report);
  return report;
}

}  // namespace gpufault::compare
