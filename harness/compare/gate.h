// The one rule, for one run and for each run of a fleet: a run is green if it finished every
// expected trial and nothing was worse than in the baseline, apart from an outcome that the gate's
// own list names. Whatever cannot be shown is not green. A Difference that fails() breaks the rule.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/compare/known_failures.h"
#include "harness/compare/latency_diff.h"

namespace gpufault::compare {

enum class LatencyPolicy : std::uint8_t { kStrict, kAdvisory };
constexpr auto names_of(LatencyPolicy) { return std::array{"strict", "advisory"}; }

// How many of a fleet's runs have each driver.
using DriverCounts = std::map<std::string, std::size_t>;

struct Gate {
  KnownFailures known_failures;
  LatencyPolicy latency = LatencyPolicy::kStrict;
  // These two are for a fleet.
  std::optional<std::string> driver;  // a glob
  std::vector<std::string> nodes;

  // Those of `nodes` that are not among `hosts`.
  [[nodiscard]] std::vector<std::string> missing_nodes(const std::vector<std::string>& hosts) const;
  // Says what is wrong with a node's driver, if anything. Without `driver`, the fleet's is
  // expected.
  [[nodiscard]] std::optional<model::Change> wrong_driver(const std::string& found,
                                                          const DriverCounts& fleet) const;
  // Everything but latency.
  [[nodiscard]] model::Difference judge_outcomes(const Behaviour& baseline,
                                                 const Behaviour& run) const;
  // Applies the policy to changes in latency.
  void judge_latency(model::Difference& difference) const;
  // Both, for a run by itself.
  [[nodiscard]] model::Difference judge(const model::RunResult& baseline,
                                        const model::RunResult& run) const;
};

// What changed between two runs. Unlike a gate, it lets the back ends and wrappers differ, and a
// trial that fails alike in both gets only a warning.
model::Difference compare_runs(const model::RunResult& before, const model::RunResult& after,
                               const Gate& gate = {});

}  // namespace gpufault::compare
