// What the commands that run trials share: from the selection to the saved result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/runner/files.h"
#include "harness/runner/suite.h"

namespace gpufault {

struct SessionFlags {
  std::vector<std::string> patterns;
  RunOptions options;
  int repeat = 1;
  std::optional<std::string> out;
  bool anonymous = false;
};

class Session {
 public:
  // Finds all bad input, and runs no case.
  explicit Session(SessionFlags flags);

  [[nodiscard]] const std::vector<CaseInfo>& cases() const { return cases_; }
  [[nodiscard]] PlannedTrial plan(const CaseInfo& info, const TrialSettings& settings) const;

  // Runs `round` --repeat times over, prints format(run) and the totals, and saves the result.
  using Format = std::string (*)(const RunResult& run);
  ExitCode run(const Plan& round, Format format) const;

 private:
  SessionFlags flags_;
  Installation installation_ = Installation::of_this_program();
  Catalogue catalogue_ = installation_.read_catalogue();
  std::vector<CaseInfo> cases_;
  OutputFile out_;
  Target target_;
};

}  // namespace gpufault
