#include "harness/compare/survey_fleet.h"

#include <fmt/format.h>

#include <map>

#include "harness/compare/environment_changes.h"
#include "harness/model/difference_fields.h"
#include "harness/model/json_codec.h"

namespace gpufault::compare {

// These keys are only written.
static void fields(AnswerChange& change, auto& field) {
  field("group", change.group);
  field("question", change.question);
  field("before", change.before);
  field("after", change.after);
}

static void fields(ChangeCause& cause, auto& field) {
  field("before", cause.before);
  field("after", cause.after);
}

static void fields(ChangedRule& rule, auto& field) {
  field("calls", rule.calls);
  field("groups", rule.groups);
  field("causes", rule.causes);
  field("answers", rule.answers);
}

static void fields(SurveyVerdict& verdict, auto& field) {
  field("surveys", verdict.surveys);
  field("failed", verdict.fails());
  field("problems", verdict.problems);
  field("environment", verdict.environment);
  field("changed", verdict.changed);
  field("same", verdict.same);
  field("varying", verdict.varying);
  field("added", verdict.added);
  field("rules", verdict.rules);
}

static void fields(SurveyReport& report, auto& field) {
  field("failed", report.fails());
  field("reference", report.reference);
  field("emulated", report.emulated);
  field("verdicts", report.verdicts);
}

namespace {

// Each question that most of the surveys asked, with its commonest steady answer.
model::Survey commonest_answers(const std::vector<std::string>& files, const SurveyReader& read) {
  struct Tally {
    std::map<std::string, int> votes;
    int surveys = 0;
  };
  std::map<std::pair<std::string, std::string>, Tally> tallies;
  int readable = 0;
  for (const std::string& file : files) {
    try {
      for (const model::SurveyAnswer& entry : read(file).answers) {
        if (!entry.was_asked()) continue;
        Tally& tally = tallies[{entry.group, entry.question}];
        ++tally.surveys;
        if (!entry.varies) ++tally.votes[entry.answer];
      }
      ++readable;
    } catch (const model::UsageError&) {
      continue;  // it is reported when it is judged
    }
  }
  model::Survey usual{.complete = true};
  for (const auto& [key, tally] : tallies) {
    if (2 * tally.surveys < readable) continue;
    const auto most =
        std::ranges::max_element(tally.votes, {}, [](const auto& vote) { return vote.second; });
    usual.answers.push_back(most != tally.votes.end()
                                ? model::SurveyAnswer{key.first, key.second, most->first}
                                : model::SurveyAnswer{key.first, key.second, "", ""});
  }
  return usual;
}

std::vector<std::string> problems_of(const model::Survey& reference, const model::Survey& survey,
                                     const SurveyDifference& difference) {
  std::vector<std::string> problems;
  const auto check_complete = [&](const char* subject, const model::Survey& side) {
    if (!side.complete) {
      problems.push_back(fmt::format("{} is incomplete: {}", subject,
                                     side.stopped_because.value_or("it gives no reason")));
    }
  };
  check_complete("the survey that it is compared with", reference);
  check_complete("it", survey);
  if (difference.same == 0 && difference.changes.empty())
    problems.emplace_back("there is no answer to compare");
  return problems;
}

// Equal for surveys that share a verdict. They must have one driver, and if they fail, one set-up.
std::string signature_of(const SurveyVerdict& verdict, const SurveyDifference& difference,
                         const model::Environment& environment) {
  if (!verdict.fails()) return environment.driver.value_or("");
  using model::codec::dump;
  return dump(verdict.problems, -1) + dump(difference.changes, -1) +
         dump(environment_changes({}, environment), -1);
}

}  // namespace

SurveyReport judge_surveys(const std::optional<std::string>& reference,
                           const std::vector<std::string>& files, const SurveyReader& read,
                           const std::optional<Gate>& gate) {
  const model::Survey usual = reference ? read(*reference) : commonest_answers(files, read);
  SurveyReport report{.reference = reference,
                      .emulated = usual.environment.backend == Backend::kEmulator};
  std::map<std::string, std::size_t> index_by_signature;
  std::vector<std::pair<SurveyVerdict, model::Environment>> found;
  std::vector<std::string> hosts;
  DriverCounts drivers;
  for (const std::string& file : files) {
    model::Survey survey;
    try {
      survey = read(file);
    } catch (const model::UsageError& error) {
      report.unreadable.push_back({.file = file, .problem = error.what()});
      continue;
    }
    hosts.push_back(survey.environment.host.value_or(""));
    if (survey.complete) ++drivers[survey.environment.driver.value_or("none")];
    report.emulated = report.emulated || survey.environment.backend == Backend::kEmulator;
    const SurveyDifference difference = compare_surveys(usual, survey);
    const SurveyVerdict verdict{.problems = problems_of(usual, survey, difference),
                                .rules = find_changed_rules(difference.changes),
                                .changed = static_cast<int>(difference.changes.size()),
                                .same = difference.same,
                                .varying = difference.varying,
                                .added = difference.added};
    const model::Environment environment = without_identity(survey.environment);
    const auto known =
        index_by_signature.emplace(signature_of(verdict, difference, environment), found.size());
    if (known.second) found.emplace_back(verdict, environment);
    found[known.first->second].first.surveys.push_back(file);
  }
  std::ranges::stable_sort(found, std::greater{},
                           [](const auto& entry) { return entry.first.surveys.size(); });
  for (const auto& [verdict, environment] : found) {
    SurveyVerdict& added = report.verdicts.emplace_back(verdict);
    if (gate && verdict.problems.empty()) {
      if (const auto wrong = gate->wrong_driver(environment.driver.value_or("none"), drivers))
        added.problems.push_back("it " + wrong->cause);
    }
    if (verdict.fails() || verdict.surveys.size() == 1) {
      added.environment = environment_changes(
          reference ? without_identity(usual.environment) : found.front().second, environment);
    }
  }
  if (const auto missing = gate.value_or(Gate{}).missing_nodes(hosts); !missing.empty())
    report.verdicts.push_back({.surveys = missing, .problems = {"no survey is from there"}});
  return report;
}

std::string to_json(const SurveyReport& report) {
  using model::codec::Json;
  Json json = model::codec::encode(report);
  json["unreadable"] = Json::array();
  for (const UnreadableFile& file : report.unreadable)
    json["unreadable"].push_back({{"file", file.file}, {"problem", file.problem}});
  return model::codec::text_of(json, 1);
}

}  // namespace gpufault::compare
