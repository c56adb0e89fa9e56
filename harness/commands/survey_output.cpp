#include "harness/commands/survey_output.h"

#include "harness/model/anonymize.h"
#include "harness/model/survey_json.h"
#include "harness/report/text/terminal.h"

namespace gpufault::commands {
namespace {

constexpr OutputKind kSurveyFile{
    "a survey", "{", {R"("environment")", R"("complete")", R"("answers")"}};

// No answer names a host, and the rest is hidden as a run's is.
void anonymize_survey(model::Survey& survey) {
  model::RunResult run{.stopped_because = survey.stopped_because,
                       .environment = survey.environment};
  run.trials.emplace_back().xids = survey.xids;
  model::anonymize(run);
  survey.stopped_because = run.stopped_because;
  survey.environment = run.environment;
  survey.xids = run.trials.front().xids;
}

}  // namespace

SurveyOutput::SurveyOutput(const std::optional<std::string>& path, bool is_anonymous)
    : file_(files_.add(path.value_or(new_file_name("gpufault-survey")), kSurveyFile)),
      is_anonymous_(is_anonymous) {}

void SurveyOutput::supersede() {
  if (file_.is_special()) return;
  journal_.emplace(file_);
  if (file_.has_contents()) journal_->supersede({});
}

void SurveyOutput::begin(model::Survey unstarted) {
  unstarted.stopped_because = "it was killed, or is still going";
  if (is_anonymous_) anonymize_survey(unstarted);
  if (!file_.is_special()) write(unstarted);
}

std::optional<std::string> SurveyOutput::save(model::Survey survey) {
  if (is_anonymous_) anonymize_survey(survey);
  write(survey);
  if (journal_) journal_->close({.complete = true});
  report::write_text(screen(),
                     "Survey saved to " + report::printable(file_.path().string()) + "\n");
  return earlier_ ? earlier_->settle(survey.environment, survey.complete) : std::nullopt;
}

void SurveyOutput::write(const model::Survey& survey) {
  if (!earlier_) earlier_.emplace(file_);
  file_.write(model::survey_to_json(survey));
}

}  // namespace gpufault::commands
