#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/diff_releases.h"
#include "harness/commands/diff_surveys.h"
#include "harness/commands/flags.h"
#include "harness/commands/output_files.h"
#include "harness/commands/session_flags.h"
#include "harness/compare/table_diff.h"
#include "harness/model/rejudge.h"
#include "harness/report/html/page.h"
#include "harness/report/text/difference_text.h"
#include "harness/runner/fleet_files.h"
#include "harness/runner/recorded_files.h"

namespace gpufault::commands {
namespace {

constexpr const char* kDiffExamples = R"(Examples:
  gpufault diff before.json after.json   what a driver upgrade changed; runs or surveys
  gpufault diff --baseline good.json --nodes hosts.txt nodes/*.json --junit gate.xml
                                         whether a whole fleet is as good as the baseline
  gpufault diff nodes/*.json             which runs of a fleet are the odd ones out
  gpufault diff 12.4 13.2                what changes between two CUDA releases; needs no file
  gpufault diff 10.0.json 10.1.json      two error tables from `gpufault codes`

Exit status: 0 alike, or a fleet that passes; 1 something changed for the worse or cannot be
shown not to have, or the tables or releases differ; 2 a file cannot be read. With --baseline
or --nodes, a run that cannot be read is a failure, and gives 1.)";

struct DiffFlags {
  std::vector<std::string> files;
  GateFlags gate;
  std::optional<std::string> expected_driver;
  std::optional<std::string> nodes;
  std::optional<std::string> junit;
  std::optional<std::string> html;
  bool selected = false;
  bool json = false;
  bool all = false;

  // With any of these, even one or two files are a fleet.
  [[nodiscard]] bool is_gate() const { return gate.baseline || expected_driver || nodes; }
};

model::Difference named(model::Difference difference, const std::string& before,
                        const std::string& after) {
  difference.before = before;
  difference.after = after;
  return difference;
}

// Each table against the one before it.
compare::DiffReport diff_tables(model::ErrorTable previous, const std::vector<std::string>& files) {
  compare::DiffReport report;
  for (std::size_t index = 1; index < files.size(); ++index) {
    const model::Recorded recorded = runner::read_recorded_file(files[index]);
    const auto* table = std::get_if<model::ErrorTable>(&recorded);
    if (table == nullptr)
      throw model::UsageError("'" + files[index] + "' is a run, and '" + files.front() +
                              "' an error table");
    report.comparisons.push_back(
        named(compare::compare_tables(previous, *table), files[index - 1], files[index]));
    previous = *table;
  }
  return report;
}

model::RunResult rejudged(model::RunResult run, const model::Catalogue& catalogue) {
  model::rejudge(run, catalogue);
  return run;
}

compare::DiffReport diff_two(const std::vector<std::string>& files, const compare::Gate& gate,
                             const model::Catalogue& catalogue) {
  model::Recorded first = runner::read_recorded_file(files[0]);
  if (const auto* table = std::get_if<model::ErrorTable>(&first)) return diff_tables(*table, files);
  model::RunResult second = rejudged(runner::read_latest_result(files[1]), catalogue);
  const model::Difference difference = compare::compare_runs(
      rejudged(std::get<model::RunResult>(std::move(first)), catalogue), second, gate);
  second.known_failures = gate.known_failures;
  second.comparison = difference;
  return {.comparisons = {named(difference, files[0], files[1])},
          .known_failures_that_pass = compare::known_failures_that_pass(second)};
}

// The first file tells whether they are runs or error tables.
compare::DiffReport diff_many(const DiffFlags& flags, const model::Catalogue& catalogue,
                              compare::Fleet& fleet) {
  const std::vector<std::string>& files = flags.files;
  if (const auto& file = flags.gate.baseline) {
    fleet.set_baseline(
        *file, rejudged(runner::read_result_file(*file), catalogue),
        flags.selected ? compare::Fleet::Scope::kSelectedCases : compare::Fleet::Scope::kAllCases);
  }
  std::optional<model::Recorded> first;
  try {
    if (!flags.is_gate()) first = runner::read_latest_recorded(files.front());
  } catch (const model::UsageError& error) {
    fleet.add_unreadable(files.front(), error.what());
  }
  if (first) {
    if (const auto* table = std::get_if<model::ErrorTable>(&*first))
      return diff_tables(*table, files);
    fleet.add(files.front(), rejudged(std::get<model::RunResult>(std::move(*first)), catalogue));
  }
  runner::add_to_fleet(std::span(files).subspan(flags.is_gate() ? 0 : 1), catalogue, fleet);
  return fleet.report();
}

void check_usage(const DiffFlags& flags) {
  if (flags.is_gate() && flags.files.empty()) throw model::UsageError("diff needs a run to judge");
  if (!flags.is_gate() && flags.files.size() < 2)
    throw model::UsageError("diff needs at least two files");
  if (flags.selected && !flags.gate.baseline)
    throw model::UsageError("--selected needs --baseline");
  if (flags.expected_driver == "") throw model::UsageError("--expect-driver needs a version");
}

std::vector<std::filesystem::path> inputs_of(const DiffFlags& flags) {
  std::vector<std::filesystem::path> inputs(flags.files.begin(), flags.files.end());
  for (const auto& file : {flags.gate.baseline, flags.gate.known, flags.nodes}) {
    if (file) inputs.emplace_back(*file);
  }
  return inputs;
}

compare::Gate gate_of(const DiffFlags& flags, const model::Catalogue& catalogue) {
  compare::Gate gate{.latency = flags.gate.latency, .driver = flags.expected_driver};
  if (flags.gate.known)
    gate.known_failures = runner::read_known_failures(*flags.gate.known, catalogue);
  if (flags.nodes) gate.nodes = runner::read_nodes(*flags.nodes);
  return gate;
}

DiffOutputs outputs_of(const DiffFlags& flags) {
  OutputFiles files(inputs_of(flags));
  DiffOutputs outputs{.junit = files.add_if_named(flags.junit, kJunitFile),
                      .page = files.add_if_named(flags.html, kHtmlFile),
                      .screen = files.screen()};
  files.empty_earlier_reports();
  return outputs;
}

model::ExitCode execute(const DiffFlags& flags) {
  const DiffOutputs outputs = outputs_of(flags);
  if (names_releases(flags.files)) {
    if (flags.is_gate() || flags.gate.known || flags.junit || flags.html)
      throw model::UsageError("diff of two CUDA releases takes no flag but --json and --all");
    return diff_releases(flags.files, {.json = flags.json, .all = flags.all});
  }
  const model::Catalogue catalogue = runner::Installation::of_this_program().read_catalogue();
  if (std::ranges::any_of(inputs_of(flags), is_survey_file)) {
    if (flags.gate.known || flags.selected)
      throw model::UsageError("--known and --selected are for runs, not surveys");
    const auto gate = flags.is_gate() ? std::optional(gate_of(flags, catalogue)) : std::nullopt;
    return diff_surveys({flags.files, flags.gate.baseline, gate, flags.json, flags.all}, catalogue,
                        outputs);
  }
  const auto& [junit, page, screen] = outputs;
  check_usage(flags);
  const compare::Gate gate = gate_of(flags, catalogue);
  compare::Fleet fleet(gate);
  const compare::DiffReport report = flags.files.size() == 2 && !flags.is_gate()
                                         ? diff_two(flags.files, gate, catalogue)
                                         : diff_many(flags, catalogue, fleet);

  // The files come first, so that a reader who leaves early, as `head` does, costs neither.
  if (junit) junit->write(report::format_junit(report));
  if (page) {
    const auto read_run = [&](const std::string& file) {
      return runner::read_again(file, catalogue, fleet);
    };
    page->write(html::format_diff_page(report, read_run, catalogue));
  }
  const std::string text =
      flags.json
          ? ""
          : report::format_diff_report(report, report::Terminal::of(screen),
                                       flags.all ? report::Detail::kAll : report::Detail::kShort);
  if (flags.json) {
    report::print_document(to_json(report));
  } else if (screen == stdout) {
    report::print_text(text);
  } else {
    report::write_text(screen, text);
  }
  if (!report.unreadable.empty() && !flags.gate.baseline && !flags.nodes)
    return model::ExitCode::kBadUsage;
  return report.fails() ? model::ExitCode::kUnexpected : model::ExitCode::kAsExpected;
}

}  // namespace

Command add_diff_command(CLI::App& program) {
  const auto flags = std::make_shared<DiffFlags>();
  CLI::App& parser =
      *program.add_subcommand("diff", "Compare runs, surveys, CUDA releases or error tables");
  parser
      .add_option("FILE", flags->files,
                  "Two files or releases, the earlier first; or a whole fleet")
      ->type_name("");
  add_gate_flags(parser, flags->gate);
  parser.add_flag("--selected", flags->selected,
                  "Leave out the baseline's cases that no run selected");
  add_text_flag(parser, "--expect-driver", "VERSION",
                "The driver that every run must have; may be a glob", flags->expected_driver);
  add_text_flag(parser, "--nodes", "FILE", "The hosts that must report, one a line", flags->nodes);
  add_text_flag(parser, "--junit", "FILE", "Also write JUnit XML", flags->junit);
  add_text_flag(parser, "--html", "FILE", "Also write an HTML report", flags->html);
  parser.add_flag("--all", flags->all, "Print everything that the short form leaves out");
  parser.add_flag("--json", flags->json, "Print JSON");
  return {.parser = &parser,
          .examples = kDiffExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs = [flags] { outputs_of(*flags); }};
}

}  // namespace gpufault::commands
