#include <algorithm>
#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/session_flags.h"
#include "harness/report/text/latency_table.h"
#include "harness/wire/workloads.h"

namespace gpufault::commands {
namespace {

constexpr const char* kCostsExamples = R"(Examples:
  gpufault costs                              10 samples of each; on a GPU, 10 faults
  gpufault costs --benchmark-out costs.json   also for Google Benchmark's compare.py)";

constexpr int kDefaultCostsSamples = 10;

model::ExitCode execute(const SessionFlags& flags) {
  using namespace workloads;
  Session session(flags);
  std::vector<model::CaseInfo> programs;
  for (const char* name : {kUnchecked, kLastErrorEach, kSyncEach, kLaunchBlocking,
                           kContextAfterSuccess, kContextAfterFault}) {
    programs.push_back({.name = name, .family = kFamily});
  }
  const model::CaseInfo& faulting = session.cases().front();
  runner::Plan round;
  for (const model::CaseInfo& program : programs) {
    // A new context is timed straight after a process that ended well, or with a fault.
    if (program.name == kContextAfterSuccess || program.name == kContextAfterFault) {
      round.push_back(session.plan(faulting, {.fixed = program.name == kContextAfterSuccess}));
      if (round.back().skip_reason) continue;
    }
    round.push_back(session.plan(program, {.fixed = true}));
  }
  return session.run(round, report::format_cost_table,
                     "four ways to check launches, and two new contexts");
}

}  // namespace

Command add_costs_command(CLI::App& program) {
  const auto flags = std::make_shared<SessionFlags>(SessionFlags{
      .selection = {.patterns = {"out-of-bounds-write"}}, .repeat = kDefaultCostsSamples});
  CLI::App& parser = *program.add_subcommand(
      "costs", "Measure what checking for errors costs, and a new context after a fault");
  add_benchmark_flag(parser, *flags);
  add_session_flags(parser, *flags);
  return {.parser = &parser,
          .examples = kCostsExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs = [flags] { Session::supersede_outputs(*flags); }};
}

}  // namespace gpufault::commands
