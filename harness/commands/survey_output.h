#pragma once

#include <optional>
#include <string>

#include "harness/commands/output_files.h"
#include "harness/model/survey.h"
#include "harness/runner/earlier_result.h"
#include "harness/runner/journal.h"

namespace gpufault::commands {

// The file that a survey is saved to.
class SurveyOutput {
 public:
  // Throws UsageError if the file may not be written. Changes nothing.
  SurveyOutput(const std::optional<std::string>& path, bool is_anonymous);

  [[nodiscard]] std::FILE* screen() const { return files_.screen(); }

  // From now on, `diff` does not take the earlier survey for this one. Throws UsageError if another
  // command is writing the file.
  void supersede();
  // Puts a survey with no answers in the place of the earlier one, which is kept aside. That is
  // what the file holds if this process is killed.
  void begin(model::Survey unstarted);
  // Says where the earlier survey is, if it is kept.
  std::optional<std::string> save(model::Survey survey);

 private:
  void write(const model::Survey& survey);

  OutputFiles files_;
  os::OutputFile file_;
  bool is_anonymous_;
  std::optional<runner::Journal> journal_;
  std::optional<runner::EarlierResult> earlier_;
};

}  // namespace gpufault::commands
