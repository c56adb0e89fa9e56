#include "harness/compare/fleet_causes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace gpufault::compare {
namespace {

// So that n9 comes before n10.
void sort_as_numbered(std::vector<std::string>& names) {
  std::ranges::sort(names, [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
}

void add_absent(const std::string& node, const std::string& what, std::vector<Cause>& causes) {
  const model::Change change{.kind = model::ChangeKind::kNoResult, .cause = what};
  auto cause =
      std::ranges::find_if(causes, [&](const Cause& known) { return known.is_cause_of(change); });
  if (cause == causes.end())
    cause = causes.insert(cause, {.change = change, .action = action_for(change, {})});
  cause->nodes.push_back(node);
}

// A node's GPUs are named if only some of them have the cause.
Spread set_nodes(Cause& cause, const std::vector<FleetRun*>& affected,
                 const std::map<std::string, std::size_t>& runs_by_node, std::size_t run_count) {
  std::map<std::string, std::vector<int>> devices;
  for (const FleetRun* run : affected) devices[run->node()].push_back(run->device.value_or(0));
  for (auto& [node, ordinals] : devices) {
    std::ranges::sort(ordinals);
    cause.nodes.push_back(ordinals.size() < runs_by_node.at(node)
                              ? fmt::format("{} (GPU {})", node, fmt::join(ordinals, "+"))
                              : node);
  }
  const Spread part = devices.size() == 1 ? Spread::kOneNode : Spread::kSomeNodes;
  // Damage is a node's own, even if every node has it.
  const bool is_everywhere =
      affected.size() == run_count && cause.change.kind != model::ChangeKind::kHardwareXid &&
      (devices.size() > 1 || cause.change.kind != model::ChangeKind::kIncomplete);
  const Spread spread = is_everywhere ? Spread::kEverywhere : part;
  cause.action = action_for(cause.change, spread);
  return spread;
}

}  // namespace

void name_nodes(const std::vector<std::vector<std::size_t>>& causes_by_run,
                std::vector<FleetRun>& runs, DiffReport& report) {
  std::vector<Cause>& causes = report.causes;
  std::map<std::string, std::size_t> runs_by_node;
  std::vector<std::vector<FleetRun*>> affected(causes.size());
  for (std::size_t index = 0; index < runs.size(); ++index) {
    ++runs_by_node[runs[index].node()];
    for (const std::size_t cause : causes_by_run[index]) affected[cause].push_back(&runs[index]);
  }
  for (std::size_t index = 0; index < causes.size(); ++index) {
    Cause& cause = causes[index];
    const Spread spread = set_nodes(cause, affected[index], runs_by_node, runs.size());
    if (!cause.change.fails()) continue;
    // A run's own sentence speaks of its node alone.
    const Cause own{.change = cause.change,
                    .action = action_for(
                        cause.change, spread == Spread::kEverywhere ? spread : Spread::kOneNode)};
    for (FleetRun* run : affected[index]) run->causes.push_back(own.sentence(0, 0));
  }
  for (const UnreadableFile& file : report.unreadable) {
    const std::size_t name_end = file.problem.rfind(file.file + "': ");
    add_absent(file.file,
               "is unreadable: " + file.problem.substr(name_end == std::string::npos
                                                           ? 0
                                                           : name_end + file.file.size() + 3),
               causes);
  }
  for (const std::string& node : report.missing_nodes) add_absent(node, "gave no result", causes);
  for (Cause& cause : causes) sort_as_numbered(cause.nodes);
  sort_by_gravity(causes);
}

}  // namespace gpufault::compare
