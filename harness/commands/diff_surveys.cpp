#include "harness/commands/diff_surveys.h"

#include <fstream>

#include "harness/model/survey_json.h"
#include "harness/os/text_decoder.h"
#include "harness/report/html/survey_page.h"
#include "harness/report/text/survey_diff_text.h"
#include "harness/runner/survey_files.h"

namespace gpufault::commands {
namespace {

compare::SurveyReport judge_survey_files(const SurveyDiffFlags& flags) {
  if (flags.gate || flags.files.size() != 2)
    return compare::judge_surveys(flags.baseline, flags.files, runner::read_survey_file,
                                  flags.gate);
  return compare::judge_surveys(flags.files[0], {flags.files[1]}, runner::read_survey_file);
}

}  // namespace

// Only the start is read, since `diff` asks this of every run of a fleet.
bool is_survey_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(std::size_t{1} << 15U, '\0');
  start.resize(std::ifstream(path).read(start.data(), std::ssize(start)).gcount());
  std::string text;
  os::TextDecoder().decode(start, text);
  return model::looks_like_survey(text);
}

model::ExitCode diff_surveys(const SurveyDiffFlags& flags, const model::Catalogue& catalogue,
                             const DiffOutputs& outputs) {
  const auto& [junit, page, screen] = outputs;
  if (flags.files.size() < (flags.gate ? 1 : 2))
    throw model::UsageError("diff needs at least two surveys");

  const compare::SurveyReport report = judge_survey_files(flags);
  if (junit) junit->write(report::format_survey_junit(report, catalogue));
  if (page) page->write(html::format_survey_page(report, catalogue));
  const std::string text =
      report::format_survey_report(report, catalogue, flags.all, report::Terminal::of(screen));
  if (flags.json) {
    report::print_document(to_json(report));
  } else {
    report::write_text(screen, text);
  }
  if (!report.unreadable.empty() && !flags.baseline && (!flags.gate || flags.gate->nodes.empty()))
    return model::ExitCode::kBadUsage;
  return report.fails() ? model::ExitCode::kUnexpected : model::ExitCode::kAsExpected;
}

}  // namespace gpufault::commands
