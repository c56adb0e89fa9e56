#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/commands/session_flags.h"
#include "harness/report/text/run_summary.h"
#include "harness/report/text/trial_table.h"

namespace gpufault::commands {
namespace {

constexpr const char* kRunExamples = R"(Examples:
  gpufault run                                  every case, on the GPU if there is one
  gpufault run assert-bad-label --fixed         one case's fixed version
  gpufault run device-faults --launch blocking  a family, under CUDA_LAUNCH_BLOCKING=1
  gpufault run '*-driver' --backend cuda        a glob, on NVIDIA's libraries
  gpufault run --profile standard               the commonest failures, in at most 10 faults
  gpufault run pytorch --python python3         the failures in PyTorch itself

Exit status: 0 as expected; 1 a mismatch, crash, time-out or broken set-up; 2 bad usage;
77 all skipped, no GPU for --backend cuda, or no fault under MPS;
99 the run could not go on.)";

struct RunFlags {
  SessionFlags session;
  TrialSettings settings;
};

std::string format_run(const model::RunResult& run, const report::Terminal& terminal) {
  return report::format_trial_table(run, terminal) + "\n" + report::format_outputs(run, terminal);
}

model::ExitCode execute(const RunFlags& flags) {
  Session session(flags.session);
  runner::Plan round;
  for (const model::CaseInfo& info : session.cases())
    round.push_back(session.plan(info, flags.settings));
  return session.run(round, format_run);
}

}  // namespace

Command add_run_command(CLI::App& program) {
  const auto flags = std::make_shared<RunFlags>();
  TrialSettings& settings = flags->settings;
  CLI::App& parser =
      *program.add_subcommand("run", "Trigger failures, and record how CUDA reports them");
  add_pattern_argument(parser, flags->session);
  add_choice_flag(parser, "--profile", "No fault, at most 10, or every case",
                  flags->session.selection.profile);
  add_trial_flags(parser, settings);
  add_choice_flag(parser, "--schedule", "How the host waits", settings.schedule);
  add_timing_flags(parser, flags->session);
  add_session_flags(parser, flags->session);
  return {.parser = &parser,
          .examples = kRunExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs = [flags] { Session::supersede_outputs(flags->session); }};
}

}  // namespace gpufault::commands
