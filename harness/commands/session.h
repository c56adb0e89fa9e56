// What the commands that run trials share: from the selection to the saved result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/commands/run_gate.h"
#include "harness/commands/run_outputs.h"
#include "harness/report/text/terminal.h"
#include "harness/runner/suite.h"

namespace gpufault::commands {

struct SessionFlags {
  model::Selection selection;
  std::optional<std::string> own_cases;
  runner::RunOptions options;
  int repeat = 1;
  int delay_us = 0;
  std::optional<int> bound_ms;  // unset: what suits the back end
  std::optional<std::string> wrap;
  bool resume = false;
  bool dry_run = false;
  bool watches_marker = false;
  OutputFlags files;
  GateFlags gate;
};

class Session {
 public:
  // Finds bad input, and runs no case.
  explicit Session(SessionFlags flags);
  // See Command.
  static void supersede_outputs(const SessionFlags& flags);

  [[nodiscard]] const std::vector<model::CaseInfo>& cases() const { return cases_; }
  [[nodiscard]] runner::PlannedTrial plan(const model::CaseInfo& info,
                                          TrialSettings settings) const;

  // Runs `round` --repeat times over, prints format(run) and the totals, and saves the result.
  // A plan that is described is announced first.
  using Format = std::string (*)(const model::RunResult& run, const report::Terminal& terminal);
  [[nodiscard]] model::ExitCode run(const runner::Plan& round, Format format,
                                    const std::string& description = "");

 private:
  // The answer to --dry-run.
  [[nodiscard]] model::ExitCode describe(const runner::Plan& plan) const;
  // What --resume must find unchanged, besides what the trials record.
  [[nodiscard]] std::map<std::string, std::string> recorded_flags() const;
  [[nodiscard]] runner::Target find_target();
  void run_trials(const runner::Plan& plan, const std::string& description,
                  model::RunResult& result);
  void judge(model::RunResult& result) const;
  void save_and_show(const model::RunResult& result, Format format);

  SessionFlags flags_;
  RunOutputs outputs_;  // first, so that no earlier file outlives a failure of the others
  runner::Installation installation_ = runner::Installation::of_this_program(flags_.own_cases);
  model::Catalogue catalogue_ = installation_.read_catalogue();
  std::vector<model::CaseInfo> cases_;
  std::vector<std::string> wrapper_;
  RunGate gate_;
  runner::Target target_;
};

}  // namespace gpufault::commands
