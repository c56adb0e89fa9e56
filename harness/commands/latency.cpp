#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/commands/session_flags.h"
#include "harness/report/text/latency_table.h"

namespace gpufault::commands {
namespace {

constexpr const char* kLatencyExamples = R"(Examples:
  gpufault latency                                    one case, four observers, 20 samples each
  gpufault latency trap --observer callback,free      a case and observers of your choice
  gpufault latency --full --repeat 5                  every observer, launch mode and schedule
  gpufault latency --benchmark-out samples.json       also for Google Benchmark's compare.py)";

constexpr const char* kDefaultCase = "out-of-bounds-write";
constexpr int kDefaultLatencySamples = 20;

struct LatencyFlags {
  SessionFlags session{.repeat = kDefaultLatencySamples, .watches_marker = true};
  std::vector<Observer> observers;
  std::vector<LaunchMode> launches;
  std::vector<Schedule> schedules;
  bool full = false;
  bool fixed_only = false;
};

// Fills each dimension that the user has left open.
void choose_defaults(LatencyFlags& flags) {
  using enum Observer;
  if (flags.session.selection.patterns.empty())
    flags.session.selection.patterns = {flags.session.own_cases ? "*" : kDefaultCase};
  if (flags.observers.empty()) {
    flags.observers = flags.full ? all_of<Observer>()
                                 : std::vector{kDeviceSync, kStreamSync, kMemcpy, kEventQuery};
  }
  if (flags.launches.empty()) {
    flags.launches = flags.full ? all_of<LaunchMode>() : std::vector{LaunchMode::kAsync};
  }
  if (flags.schedules.empty()) {
    flags.schedules = flags.full
                          ? std::vector{Schedule::kSpin, Schedule::kYield, Schedule::kBlockingSync}
                          : std::vector{Schedule::kAuto};
  }
}

std::vector<TrialSettings> matrix_of(const LatencyFlags& flags) {
  std::vector<TrialSettings> cells;
  for (const LaunchMode launch : flags.launches) {
    for (const Schedule schedule : flags.schedules) {
      for (const Observer observer : flags.observers) {
        cells.push_back({.observer = observer, .launch = launch, .schedule = schedule});
      }
    }
  }
  return cells;
}

// PyTorch has no observers to choose among, and its kernels do not mark their fault.
bool can_be_timed(const model::CaseInfo& info) {
  return info.is_deferred_fault() && info.api != Api::kPytorch;
}

model::ExitCode execute(LatencyFlags flags) {
  choose_defaults(flags);
  Session session(flags.session);
  const auto cases = std::ranges::count_if(session.cases(), can_be_timed);
  if (cases == 0) {
    throw model::UsageError(
        "'" + flags.session.selection.patterns.front() +
        "' has no deferred fault to time; `gpufault list device-faults` shows those that do");
  }
  const std::vector<TrialSettings> matrix = matrix_of(flags);
  runner::Plan round;
  for (const model::CaseInfo& info : session.cases()) {
    if (!can_be_timed(info)) continue;
    for (TrialSettings settings : matrix) {
      if (!flags.fixed_only) round.push_back(session.plan(info, settings));
      settings.fixed = true;
      if (sees_completion(settings.observer) || settings.launch == LaunchMode::kBlocking) {
        round.push_back(session.plan(info, settings));
      }
    }
  }
  if (round.empty())
    throw model::UsageError("--fixed leaves nothing to time: these observers never see completion");
  return session.run(
      round, report::format_latency_tables,
      fmt::format("cases {}, observers {}, launch modes {}, schedules {}; {} samples a cell", cases,
                  flags.observers.size(), flags.launches.size(), flags.schedules.size(),
                  flags.session.repeat));
}

}  // namespace

Command add_latency_command(CLI::App& program) {
  const auto flags = std::make_shared<LatencyFlags>();
  CLI::App& parser =
      *program.add_subcommand("latency", "Measure which calls notice a fault, and how late");
  add_pattern_argument(parser, flags->session);
  add_choices_flag(parser, "--observer", "Ways of looking for the fault", flags->observers);
  add_choices_flag(parser, "--launch", "Launch modes", flags->launches);
  add_choices_flag(parser, "--schedule", "Ways for the host to wait", flags->schedules);
  parser.add_flag("--full", flags->full,
                  "Every observer, launch mode and schedule not chosen above");
  parser.add_flag("--fixed", flags->fixed_only, "Time only the fixed versions, and cause no fault");
  add_timing_flags(parser, flags->session);
  add_benchmark_flag(parser, flags->session);
  add_session_flags(parser, flags->session);
  return {.parser = &parser,
          .examples = kLatencyExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs = [flags] { Session::supersede_outputs(flags->session); }};
}

}  // namespace gpufault::commands
