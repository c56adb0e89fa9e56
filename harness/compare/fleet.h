// Judges many runs together, against a baseline or against each other.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/compare/diff_report.h"
#include "harness/compare/fleet_latency.h"
#include "harness/compare/gate.h"

namespace gpufault::compare {

// All that a fleet keeps of one run. Making it takes long, and needs no fleet.
struct RunDigest {
  RunDigest(const std::string& file, const model::RunResult& result);

  FleetRun run;
  Behaviour behaviour;
  TimedRun times;
  std::vector<model::Change> own_changes;  // from the baseline that the run itself was given
  std::string signature;                   // the same for runs that behave alike
  std::string identity;                    // the same only for copies of one run
};

// Keeps one behaviour for each group, and of each run only its name and its times.
class Fleet {
 public:
  // Which of the baseline's cases every run must have: all, or those that any run selected.
  enum class Scope : std::uint8_t { kAllCases, kSelectedCases };

  Fleet() = default;
  explicit Fleet(Gate gate) : gate_(std::move(gate)) {}

  // Without a baseline, the largest group is the reference.
  void set_baseline(const std::string& file, const model::RunResult& run, Scope scope);
  void add(RunDigest digest);
  void add(const std::string& file, const model::RunResult& run) { add(RunDigest(file, run)); }
  void add_unreadable(const std::string& file, const std::string& problem);

  [[nodiscard]] DiffReport report() const;
  // Marks a run's trials as the report does.
  void mark_known_failures(model::RunResult& run) const;

 private:
  struct Group {
    Behaviour behaviour;
    std::vector<model::Change> own_changes;
    std::string signature;
    std::vector<std::size_t> runs;  // indices into runs_ and times_
  };

  [[nodiscard]] std::vector<const Group*> groups_by_size() const;
  [[nodiscard]] Behaviour reference(const Group& largest) const;
  [[nodiscard]] DriverCounts count_drivers() const;
  [[nodiscard]] model::Difference judge(const Behaviour& reference, const Group& group,
                                        const DriverCounts& drivers) const;

  Gate gate_;
  std::optional<RunDigest> baseline_;
  Scope scope_ = Scope::kAllCases;
  std::vector<Group> groups_;
  std::map<std::string, std::size_t> index_by_signature_;
  std::set<std::string> identities_;
  std::vector<FleetRun> runs_;
  std::vector<TimedRun> times_;
  std::vector<UnreadableFile> unreadable_;
  std::vector<std::string> repeated_files_;
};

}  // namespace gpufault::compare
