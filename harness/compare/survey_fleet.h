// Judges surveys against one of them, or against what most of them answer.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/compare/diff_report.h"
#include "harness/compare/gate.h"
#include "harness/compare/survey_rules.h"

namespace gpufault::compare {

// Surveys that differ from the reference in the same way. The counts are those of the first.
struct SurveyVerdict {
  std::vector<std::string> surveys;
  std::vector<std::string> problems;  // why they cannot pass, whatever they answer
  std::vector<model::EnvironmentChange> environment;
  std::vector<ChangedRule> rules;
  int changed = 0;
  int same = 0;
  int varying = 0;
  int added = 0;

  [[nodiscard]] bool fails() const { return !problems.empty() || changed > 0; }
};

struct SurveyReport {
  std::optional<std::string> reference;  // unset: each question's commonest answer
  bool emulated = false;                 // any of them
  std::vector<SurveyVerdict> verdicts;   // the one with the most surveys first
  std::vector<UnreadableFile> unreadable;

  [[nodiscard]] bool fails() const {
    return !unreadable.empty() || std::ranges::any_of(verdicts, &SurveyVerdict::fails);
  }
};

// Throws UsageError. Surveys are read one at a time, and twice if there is no reference.
using SurveyReader = std::function<model::Survey(const std::string& file)>;

// A reference that cannot be read is thrown; any other such file is a finding. Of a gate, the
// nodes and the driver count.
SurveyReport judge_surveys(const std::optional<std::string>& reference,
                           const std::vector<std::string>& files, const SurveyReader& read,
                           const std::optional<Gate>& gate = {});

std::string to_json(const SurveyReport& report);

}  // namespace gpufault::compare
