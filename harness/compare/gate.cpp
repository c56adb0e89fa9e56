#include "harness/compare/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "harness/compare/run_diff.h"
#include "harness/model/text.h"

namespace gpufault::compare {
namespace {

constexpr const char* kBackEnd = "the back end";
constexpr const char* kWrapper = "the wrapper";

void add_hardware_xids(const Behaviour& run, model::Difference& difference) {
  for (const auto& [label, repeats] : run.trials) {
    for (const int xid : repeats.hardware_xids) {
      difference.changes.push_back({model::ChangeKind::kHardwareXid, label, "sound hardware",
                                    fmt::format("Xid {}", xid), repeats.case_name,
                                    fmt::format("logged Xid {}, a sign of damaged hardware", xid)});
    }
  }
}

// The ways in which a run could hide a worse driver, however well its trials went.
void add_gaps(const Behaviour& baseline, const Behaviour& run, model::Difference& difference) {
  const auto add = [&](const char* subject, std::string wanted, std::string found,
                       std::string cause) {
    difference.changes.push_back({model::ChangeKind::kUnproven, subject, std::move(wanted),
                                  std::move(found), "", std::move(cause)});
  };
  if (run.stop) return;
  const Backend backend = run.environment.backend;
  if (backend != baseline.environment.backend) {
    add(kBackEnd, name_of(baseline.environment.backend), name_of(backend),
        std::string("ran on the back end ") + name_of(backend));
  }
  if (run.environment.wrap != baseline.environment.wrap) {
    add(kWrapper, baseline.environment.wrap.value_or("none"), run.environment.wrap.value_or("none"),
        "had another --wrap than the baseline, so its latency cannot be compared");
  }
  const auto ran_in_both = [&](const auto& trial) {
    const Repeats* before = baseline.find(trial.first);
    return trial.second.ran() && before != nullptr && before->ran();
  };
  if (run.shortfall) {
    add("the run", "a whole run", *run.shortfall, "tested too little: " + *run.shortfall);
  } else if (std::ranges::none_of(run.trials, ran_in_both)) {
    add("the comparison", "trials to compare", "none ran in both",
        "shares no trial with the baseline");
  }
  const auto has_xids = [](const auto& trial) { return !trial.second.xids.empty(); };
  if (!run.sees_xids && std::ranges::none_of(run.trials, has_xids) &&
      std::ranges::any_of(baseline.trials, has_xids))
    add("the Xids", "read", "unreadable", "could read no Xids, from NVML or the kernel's log");
}

}  // namespace

// A name without its domain stands for the same name with any.
std::vector<std::string> Gate::missing_nodes(const std::vector<std::string>& hosts) const {
  std::set<std::string> names;
  std::set<std::string> short_names;
  for (const std::string& host : hosts) {
    const std::string name = model::lower(host);
    names.insert(name);
    short_names.insert(name.substr(0, name.find('.')));
  }
  std::vector<std::string> missing;
  std::set<std::string> listed;
  for (const std::string& node : nodes) {
    const std::string name = model::lower(node);
    if (!names.contains(name) && !short_names.contains(name) &&
        !names.contains(name.substr(0, name.find('.'))) && listed.insert(name).second)
      missing.push_back(node);
  }
  std::ranges::sort(missing);
  return missing;
}

std::optional<model::Change> Gate::wrong_driver(const std::string& found,
                                                const DriverCounts& fleet) const {
  // Of two as common, the one that sorts last, which is most likely the new one.
  std::pair<std::size_t, std::string> usual{0, "none"};
  for (const auto& [version, count] : fleet) usual = std::max(usual, std::pair(count, version));
  if (driver ? fnmatch(driver->c_str(), found.c_str(), 0) == 0 : found == usual.second)
    return std::nullopt;
  const std::string wanted = driver.value_or(usual.second);
  return model::Change{model::ChangeKind::kWrongDriver,
                       "the driver",
                       wanted,
                       found,
                       "",
                       "ran driver " + found + ", and not " + wanted};
}

model::Difference Gate::judge_outcomes(const Behaviour& baseline, const Behaviour& run) const {
  model::Difference difference = compare_behaviour(baseline, run);
  add_hardware_xids(run, difference);
  add_gaps(baseline, run, difference);
  Excuses(known_failures, run, &baseline).mark(difference);
  judge_latency(difference);
  return difference;
}

void Gate::judge_latency(model::Difference& difference) const {
  for (model::Change& change : difference.changes)
    change.advisory = latency == LatencyPolicy::kAdvisory &&
                      (is_late_report(change) || change.subject == kWrapper);
  difference.sort_by_gravity();
}

model::Difference Gate::judge(const model::RunResult& baseline, const model::RunResult& run) const {
  model::Difference difference = judge_outcomes(behaviour_of(baseline), behaviour_of(run));
  if (are_times_comparable(baseline.environment, run.environment))
    compare_latencies(timings_of(baseline), timings_of(run), {}, difference);
  judge_latency(difference);
  return difference;
}

model::Difference compare_runs(const model::RunResult& before, const model::RunResult& after,
                               const Gate& gate) {
  model::Difference difference = gate.judge(before, after);
  std::vector<std::string> alike;
  for (const model::Change& change : difference.changes) {
    if (change.kind == model::ChangeKind::kFailing) alike.push_back(change.subject);
  }
  std::erase_if(difference.changes, [](const model::Change& change) {
    return change.kind == model::ChangeKind::kFailing || change.subject == kBackEnd ||
           change.subject == kWrapper;
  });
  difference.unchanged += static_cast<int>(alike.size());
  if (!alike.empty()) {
    difference.warnings.push_back(
        fmt::format("these fail alike in both runs: {}", fmt::join(alike, ", ")));
  }
  return difference;
}

}  // namespace gpufault::compare
