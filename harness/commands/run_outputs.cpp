#include "harness/commands/run_outputs.h"

#include "harness/commands/output_files.h"
#include "harness/model/anonymize.h"
#include "harness/model/json.h"
#include "harness/model/shell_words.h"
#include "harness/os/interrupt.h"
#include "harness/report/html/page.h"
#include "harness/report/text/documents.h"
#include "harness/report/text/terminal.h"
#include "harness/runner/benchmark_export.h"

namespace gpufault::commands {

RunOutputs::RunOutputs(const OutputFlags& flags, std::vector<std::filesystem::path> inputs,
                       std::optional<model::RunResult> unstarted)
    : result_(flags.out.value_or(new_file_name("gpufault"))), is_anonymous_(flags.anonymous) {
  constexpr OutputKind kBenchmarkFile{
      "a list of samples", "{", {R"("context")", R"("benchmarks")"}, true};
  inputs.push_back(runner::journal_beside(result_.target()));
  OutputFiles outputs(std::move(inputs));
  outputs.add(result_.path(), kResultFile);
  benchmark_ = outputs.add_if_named(flags.benchmark_out, kBenchmarkFile);
  junit_ = outputs.add_if_named(flags.junit, kJunitFile);
  html_ = outputs.add_if_named(flags.html, kHtmlFile);
  screen_ = outputs.screen();
  if (!unstarted) return;
  if (!result_.is_special()) journal_ = std::make_unique<runner::Journal>(result_);
  outputs.empty_earlier_reports();
  if (!result_.has_contents()) return;
  if (is_anonymous_) model::anonymize(*unstarted);
  journal_->supersede(*unstarted);
}

void RunOutputs::begin(model::RunResult unstarted) {
  if (result_.is_special()) return;
  earlier_.emplace(result_);
  unstarted.stopped_because = "it was killed, or is still going";
  if (is_anonymous_) model::anonymize(unstarted);
  result_.write(model::to_json(unstarted));
}

std::vector<std::string> RunOutputs::save_result(const model::RunResult& run) {
  result_.write_pieces([&](const os::OutputFile::Sink& sink) { model::write_json(run, sink); });
  std::vector<std::string> notes;
  if (journal_->close(run)) {
    notes.push_back("to finish the run, repeat the command with --resume --out " +
                    model::quote_shell_word(result_.path().string()));
  }
  if (const auto kept = earlier_ ? earlier_->settle(run.environment, run.complete) : std::nullopt)
    notes.push_back(*kept);
  return notes;
}

void RunOutputs::say_saved(const std::string& what, const os::OutputFile& file) const {
  report::write_text(screen_, what + " saved to " + report::printable(file.path().string()) + "\n");
}

void RunOutputs::save_reports(const model::RunResult& run,
                              const runner::Installation& installation) const {
  if (junit_) {
    junit_->write(report::format_junit({{.name = result_.path().filename(), .run = run}}));
    say_saved("JUnit report", *junit_);
  }
  if (html_) {
    html_->write(html::format_page({{.name = result_.path().filename(), .run = run}},
                                   installation.read_catalogue()));
    say_saved("HTML report", *html_);
  }
  if (benchmark_ && !run.trials.empty() && os::interrupt_signal() == 0) {
    benchmark_->write(runner::to_benchmark_json(model::to_json(run), installation));
    say_saved("Samples for Google Benchmark", *benchmark_);
  }
}

}  // namespace gpufault::commands
