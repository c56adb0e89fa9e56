// What CUDA answered to the questions of cases/survey/.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/run_result.h"

namespace gpufault::model {

inline constexpr int kSurveyFormat = 1;

// An answer from CUDA starts with an error number, and any other with one of these.
inline constexpr std::string_view kAnswerCrash = "crash";
inline constexpr std::string_view kAnswerHang = "hang";
inline constexpr std::string_view kAnswerNotEmulated = "not emulated";
inline constexpr std::string_view kAnswerNotAsked = "not asked";

struct SurveyAnswer {
  std::string group;
  std::string question;  // unique within its group
  std::string answer;
  std::optional<std::string> varies;  // the second answer, if it was another

  [[nodiscard]] bool was_asked() const { return !answer.starts_with(kAnswerNotAsked); }
};

struct Survey {
  int format = kSurveyFormat;
  bool complete = false;
  std::optional<std::string> stopped_because;
  std::string started;  // UTC, ISO 8601
  Environment environment;
  int processes = 0;
  int refusals = 0;  // those of the processes that the emulator ended, at something that it lacks
  std::vector<std::string> xids;
  std::vector<SurveyAnswer> answers;
};

}  // namespace gpufault::model
