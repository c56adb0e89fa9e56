#include "harness/runner/survey_files.h"

#include "harness/model/failure.h"
#include "harness/model/survey_json.h"
#include "harness/runner/recorded_files.h"

namespace gpufault::runner {

model::Survey read_survey_file(const std::filesystem::path& path) {
  if (const auto journal = unsaved_journal_of(path))
    return {.stopped_because = read_result_file(*journal).stopped_because};
  const std::string text = read_text_file(path);
  try {
    return model::parse_survey(text);
  } catch (const model::UsageError& error) {
    throw model::UsageError("cannot read '" + path.string() + "': " + error.what());
  }
}

}  // namespace gpufault::runner
