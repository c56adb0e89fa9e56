// One process of a survey: it answers questions until one needs another set-up, or ends it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/runner/survey_plan.h"

namespace gpufault::runner {

struct SurveyReply {
  std::vector<std::string>
      answers;  // to the first questions; at least one unless there is a reason
  std::optional<std::string> set_up_problem;
  std::optional<std::string> stop_reason;  // nothing more may be asked
  bool has_crashed = false;                // in the last question that it answered
  bool has_hung = false;
  std::string gap;  // what the emulator lacked, if that ended the process
};

// All of `questions` belong to one program.
SurveyReply ask_in_new_process(std::span<const SurveyQuestion* const> questions,
                               const Placement& placement, const Installation& installation,
                               bool is_interruptible);

}  // namespace gpufault::runner
