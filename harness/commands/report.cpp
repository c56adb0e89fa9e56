#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/commands/output_files.h"
#include "harness/report/html/page.h"
#include "harness/report/text/documents.h"
#include "harness/report/text/terminal.h"
#include "harness/runner/fleet_files.h"
#include "harness/runner/installation.h"
#include "harness/runner/recorded_files.h"

namespace gpufault::commands {
namespace {

constexpr const char* kReportExamples = R"(Examples:
  gpufault report run.json                     Markdown, on standard output
  gpufault report a.json b.json --out ab.html  one page: timelines, sources, what changed
  gpufault report run.json --out junit.xml     JUnit, by the file's extension
  gpufault report nodes/*.json --format csv    a row for every trial of every run)";

enum class Format : std::uint8_t { kMarkdown, kJunit, kCsv, kHtml };
constexpr auto names_of(Format) { return std::array{"markdown", "junit", "csv", "html"}; }

struct ReportFlags {
  std::vector<std::string> files;
  std::optional<Format> format;
  std::optional<std::string> out;
};

Format format_of(const ReportFlags& flags) {
  if (flags.format) return *flags.format;
  if (!flags.out || flags.out->ends_with(".md")) return Format::kMarkdown;
  if (flags.out->ends_with(".xml")) return Format::kJunit;
  if (flags.out->ends_with(".csv")) return Format::kCsv;
  if (flags.out->ends_with(".html")) return Format::kHtml;
  throw model::UsageError("'" + *flags.out +
                          "' does not end in .html, .md, .xml or .csv, so give --format");
}

OutputKind kind_of(Format format) {
  switch (format) {
    case Format::kMarkdown:
      return {"a Markdown report", "# ", {"\n\nBack end: ", "\n| Case | Error | "}, true};
    case Format::kJunit:
      return kJunitFile;
    case Format::kCsv:
      return {"a CSV report", "file,complete,host,", {}, true};
    case Format::kHtml:
      break;
  }
  return kHtmlFile;
}

// Beyond this, runs side by side are neither readable nor small.
constexpr std::size_t kMostRunsInFull = 8;

std::string format_fleet_page(const std::vector<std::string>& files) {
  compare::Fleet fleet;
  const model::Catalogue catalogue = runner::Installation::of_this_program().read_catalogue();
  runner::add_to_fleet(files, catalogue, fleet);
  const compare::DiffReport report = fleet.report();
  if (!report.unreadable.empty()) throw model::UsageError(report.unreadable.front().problem);
  const auto read_run = [&](const std::string& file) {
    return runner::read_again(file, catalogue, fleet);
  };
  return html::format_diff_page(report, read_run, catalogue);
}

std::string format_files(const std::vector<std::string>& files, Format format) {
  if (format == Format::kHtml && files.size() > kMostRunsInFull) return format_fleet_page(files);
  std::vector<report::NamedRun> runs;
  runs.reserve(files.size());
  for (const std::string& file : files)
    runs.push_back({.name = file, .run = runner::read_latest_result(file)});
  switch (format) {
    case Format::kMarkdown:
      return report::format_markdown(runs);
    case Format::kJunit:
      return report::format_junit(runs);
    case Format::kCsv:
      return report::format_csv(runs);
    case Format::kHtml:
      break;
  }
  return html::format_page(runs, runner::Installation::of_this_program().read_catalogue());
}

std::optional<os::OutputFile> output_of(const ReportFlags& flags) {
  OutputFiles outputs({flags.files.begin(), flags.files.end()});
  std::optional<os::OutputFile> out = outputs.add_if_named(flags.out, kind_of(format_of(flags)));
  outputs.empty_earlier_reports();
  return out;
}

model::ExitCode execute(const ReportFlags& flags) {
  const std::optional<os::OutputFile> out = output_of(flags);
  if (flags.files.empty()) throw model::UsageError("report needs a result file");
  const Format format = format_of(flags);
  if (out) {
    out->write(format_files(flags.files, format));
  } else {
    report::print_document(format_files(flags.files, format));
  }
  return model::ExitCode::kAsExpected;
}

}  // namespace

Command add_report_command(CLI::App& program) {
  const auto flags = std::make_shared<ReportFlags>();
  CLI::App& parser =
      *program.add_subcommand("report", "Turn results into HTML, Markdown, JUnit XML or CSV");
  parser.add_option("FILE", flags->files, "Result files")->type_name("");
  add_value_flag(
      parser, "--format", "NAME",
      choices_of<Format>() + " (default: by --out's extension, or markdown)",
      [flags](const std::string& text) { flags->format = parse_choice<Format>("--format", text); });
  add_text_flag(parser, "--out", "FILE", "Where to write (default: standard output)", flags->out);
  return {.parser = &parser,
          .examples = kReportExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs = [flags] { output_of(*flags); }};
}

}  // namespace gpufault::commands
