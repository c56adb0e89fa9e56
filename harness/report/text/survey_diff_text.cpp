#include "harness/report/text/survey_diff_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "harness/report/text/junit_writer.h"
#include "harness/report/text/survey_text.h"
#include "harness/report/text/table.h"
#include "harness/report/text/verdict_text.h"

namespace gpufault::report {
namespace {

constexpr std::size_t kEverything = Terminal::kUnlimited;

// "700" gives "700 IllegalAddress".
std::string with_error_name(const std::string& word, const model::Catalogue& catalogue) {
  int code = 0;
  std::from_chars(word.data(), word.data() + word.size(), code);
  const auto error = std::ranges::find(catalogue.errors, code, &model::CudaError::code);
  if (code == 0 || error == catalogue.errors.end()) return word;
  return word + " " + short_error_name(error->name);
}

std::string change_cause_text(const compare::ChangeCause& cause,
                              const model::Catalogue& catalogue) {
  if (cause.before.empty()) return cause.after;
  if (!cause.is_error) return cause.before + " -> " + cause.after;
  return with_error_name(cause.before, catalogue) + " -> " +
         with_error_name(cause.after, catalogue);
}

std::string survey_verdict_counts(const compare::SurveyVerdict& verdict) {
  std::string text = verdict.same > 0 ? count_of(verdict.same, "answer") + " alike" : "no answers";
  if (verdict.changed > 0) {
    text = fmt::format("{} in {}, {} alike", count_of(verdict.changed, "changed answer"),
                       count_of(verdict.rules.size(), "rule"), verdict.same);
  }
  if (verdict.varying > 0) text += fmt::format(", {} varying and not compared", verdict.varying);
  if (verdict.added > 0) text += fmt::format(", {} new", verdict.added);
  return text;
}

std::string survey_verdict_details(const compare::SurveyVerdict& verdict,
                                   const model::Catalogue& catalogue, bool shows_all) {
  constexpr std::size_t kMostRules = 12;
  std::string text;
  const auto add_line = [&](const std::string& line) { text += "  " + printable(line) + "\n"; };
  for (const std::string& problem : verdict.problems) add_line(problem);
  for (const compare::ChangedRule& rule : verdict.rules) {
    if (!shows_all && &rule == verdict.rules.data() + kMostRules) {
      add_line(fmt::format("and {} more, which --all lists", verdict.rules.size() - kMostRules));
      break;
    }
    add_line(changed_rule_text(rule, catalogue));
    if (!shows_all) continue;
    for (const compare::AnswerChange& change : rule.answers) {
      add_line(fmt::format("  {}: {}: {} -> {}", change.group, change.question, change.before,
                           change.after));
    }
  }
  std::vector<std::string> differences;
  differences.reserve(verdict.environment.size());
  for (const model::EnvironmentChange& change : verdict.environment)
    differences.push_back(fmt::format("{} {} -> {}", change.what, change.before, change.after));
  // A new GPU has many details, which would crowd out the driver.
  std::ranges::stable_partition(
      differences, [](const std::string& difference) { return !difference.starts_with("GPU"); });
  if (!differences.empty())
    add_line("environment: " + first_few(differences, shows_all ? kEverything : 5));
  return text;
}

bool is_of_two_surveys(const compare::SurveyReport& report) {
  return report.unreadable.empty() && report.verdicts.size() == 1 &&
         report.verdicts.front().surveys.size() == 1;
}

}  // namespace

std::string changed_rule_text(const compare::ChangedRule& rule, const model::Catalogue& catalogue) {
  std::vector<std::string> causes;
  causes.reserve(rule.causes.size());
  for (const compare::ChangeCause& cause : rule.causes)
    causes.push_back(change_cause_text(cause, catalogue));
  return fmt::format(
      "{}: {} ({} in {})", first_few(rule.calls, 3), first_few(causes, 2),
      count_of(rule.answers.size(), "answer"),
      rule.groups.size() <= 2 ? first_few(rule.groups, 2) : count_of(rule.groups.size(), "group"));
}

std::string survey_verdict_heading(const compare::SurveyVerdict& verdict, std::size_t most_named) {
  return first_few(verdict.surveys, most_named) + ": " + survey_verdict_counts(verdict);
}

std::string survey_report_verdict(const compare::SurveyReport& report) {
  const char* word = report.fails() ? "Different" : "Alike";
  if (is_of_two_surveys(report))
    return fmt::format("{}: {}.", word, survey_verdict_counts(report.verdicts.front()));
  std::size_t total = report.unreadable.size();
  std::size_t passing = 0;
  for (const compare::SurveyVerdict& verdict : report.verdicts) {
    total += verdict.surveys.size();
    if (!verdict.fails()) passing += verdict.surveys.size();
  }
  return fmt::format("{}: {} of {} agree with {}.", word, passing, count_of(total, "survey"),
                     report.reference.value_or("the commonest answers"));
}

std::string format_survey_report(const compare::SurveyReport& report,
                                 const model::Catalogue& catalogue, bool shows_all,
                                 const Terminal& terminal) {
  constexpr std::size_t kMostShown = 5;
  std::string text = terminal.paint(printable(survey_report_verdict(report)),
                                    report.fails() ? Colour::kBad : Colour::kGood) +
                     "\n";
  const std::size_t most = shows_all ? kEverything : kMostShown;
  const auto add_omitted = [&](std::size_t count, const char* what) {
    if (count > most)
      text += fmt::format("And {} more {}, which --all lists.\n", count - most, what);
  };
  for (std::size_t index = 0; index < std::min(report.verdicts.size(), most); ++index) {
    const compare::SurveyVerdict& verdict = report.verdicts[index];
    if (!is_of_two_surveys(report)) text += printable(survey_verdict_heading(verdict, most)) + "\n";
    text += survey_verdict_details(verdict, catalogue, shows_all);
  }
  add_omitted(report.verdicts.size(), "kinds of survey");
  for (std::size_t index = 0; index < std::min(report.unreadable.size(), most); ++index)
    text += printable(report.unreadable[index].problem) + "\n";
  add_omitted(report.unreadable.size(), "unreadable files");
  return report.emulated ? text + kEmulatedSurveys + "\n" : text;
}

std::string format_survey_junit(const compare::SurveyReport& report,
                                const model::Catalogue& catalogue) {
  using enum JunitTest::Result;
  JunitSuite suite{.name = report.emulated ? "survey (emulated)" : "survey"};
  for (const compare::SurveyVerdict& verdict : report.verdicts) {
    JunitTest test{.class_name = "gpufault.survey"};
    if (verdict.fails()) {
      test.result = kFailure;
      test.message =
          survey_verdict_counts(verdict) + "\n" + survey_verdict_details(verdict, catalogue, false);
    }
    for (const std::string& name : verdict.surveys) {
      test.name = name;
      suite.tests.push_back(test);
    }
  }
  for (const compare::UnreadableFile& file : report.unreadable) {
    suite.tests.push_back({.name = file.file,
                           .class_name = "gpufault.survey",
                           .result = kError,
                           .message = file.problem});
  }
  return write_junit({suite});
}

}  // namespace gpufault::report
