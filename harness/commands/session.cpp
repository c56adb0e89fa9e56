#include "harness/commands/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "harness/commands/progress.h"
#include "harness/model/anonymize.h"
#include "harness/model/run_verdict.h"
#include "harness/os/interrupt.h"
#include "harness/report/text/difference_text.h"
#include "harness/report/text/run_summary.h"
#include "harness/report/text/verdict_text.h"
#include "harness/runner/host.h"
#include "harness/runner/resume.h"
#include "harness/runner/wrapper.h"

namespace gpufault::commands {
namespace {

SessionFlags with_implied_flags(SessionFlags flags) {
  runner::RunOptions& options = flags.options;
  // A CI job that has lost its GPU must not turn green on the emulator.
  if (flags.files.junit && !options.backend) options.backend = Backend::kCuda;
  if (flags.selection.profile == model::Profile::kStandard)
    options.max_faults = std::min(options.max_faults, model::kMostStandardFaults * flags.repeat);
  return flags;
}

std::vector<std::filesystem::path> inputs_of(const GateFlags& flags) {
  std::vector<std::filesystem::path> inputs;
  for (const std::optional<std::string>& file : {flags.baseline, flags.known}) {
    if (file) inputs.emplace_back(*file);
  }
  return inputs;
}

// What is known of a run before CUDA has been asked anything.
model::RunResult unstarted_run(const runner::RunOptions& options) {
  const Backend backend =
      options.backend.value_or(runner::find_gpu_sign("/") ? Backend::kCuda : Backend::kEmulator);
  return {.started = runner::utc_now(),
          .environment = runner::capture_environment({.backend = backend},
                                                     os::inherited_variables(), "/", std::nullopt)};
}

RunOutputs outputs_of(const SessionFlags& flags) {
  return {flags.files, inputs_of(flags.gate),
          flags.dry_run ? std::nullopt : std::optional(unstarted_run(flags.options))};
}

// A list outlives its cases, so a name that is gone must not stop a whole fleet.
void point_out_unknown_names(const compare::KnownFailures& list,
                             const model::Catalogue& catalogue) {
  int notes_left = 5;
  for (const model::KnownFailure& entry : list) {
    const auto problem = catalogue.problem_with(entry.pattern);
    if (problem) Progress().note("in the known failures, " + *problem);
    if (problem && --notes_left == 0) break;
  }
}

}  // namespace

Session::Session(SessionFlags flags)
    : flags_(with_implied_flags(std::move(flags))),
      outputs_(outputs_of(flags_)),
      cases_(catalogue_.select_from(flags_.selection)),
      wrapper_(flags_.wrap ? runner::parse_wrapper(*flags_.wrap) : std::vector<std::string>{}),
      gate_(flags_.gate, catalogue_, flags_.selection, flags_.files.anonymous),
      target_(find_target()) {
  if (flags_.resume && (!flags_.files.out || outputs_.result_file().is_special())) {
    throw model::UsageError("--resume needs --out, with the file of the run to finish");
  }
  gate_.check_baseline_is_of(target_.inventory.backend);
  if (flags_.wrap) target_.environment.wrap = model::hide_arguments(*flags_.wrap);
  point_out_unknown_names(gate_.known_failures(), catalogue_);
}

void Session::supersede_outputs(const SessionFlags& flags) {
  outputs_of(with_implied_flags(flags));
}

// A driver that crashes or hangs whoever loads it is a result too.
runner::Target Session::find_target() {
  try {
    return runner::find_target(installation_, flags_.options, runner::find_gpu_sign("/"), cases_);
  } catch (const model::UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (flags_.dry_run || flags_.resume || !flags_.files.out) throw;
    model::RunResult result = unstarted_run(flags_.options);
    runner::start_or_resume(outputs_.journal(), outputs_.result_file(), false, {}, result);
    outputs_.begin(result);
    result.stopped_because = error.what();
    if (flags_.files.anonymous) model::anonymize(result);
    for (const std::string& note : outputs_.save_result(result)) Progress().note(note);
    outputs_.save_reports(result, installation_);
    throw;
  }
}

std::map<std::string, std::string> Session::recorded_flags() const {
  const runner::RunOptions& options = flags_.options;
  return {{"--allow-disruptive", options.allow_disruptive ? "on" : "off"},
          {"--repeat", std::to_string(flags_.repeat)},
          {"--retries", std::to_string(options.retries)},
          {"--timeout", fmt::format("{}", options.timeout_s)}};
}

runner::PlannedTrial Session::plan(const model::CaseInfo& info, TrialSettings settings) const {
  settings.delay_us = flags_.delay_us;
  settings.bound_ms = flags_.bound_ms.value_or(runner::default_bound_ms(target_.inventory.backend));
  return runner::plan_trial(info, settings, target_, flags_.options);
}

void Session::run_trials(const runner::Plan& plan, const std::string& description,
                         model::RunResult& result) {
  Progress progress;
  runner::note_choice_of_emulator(flags_.options, target_, progress);
  const std::string total = std::to_string(plan.size());
  if (!description.empty())
    progress.note("plan: " + description + ": " + total + " processes, interleaved");
  if (flags_.resume)
    progress.note("resuming: " + std::to_string(std::min(result.trials.size(), plan.size())) +
                  " of " + total + " trials are done");
  const runner::TrialRunner runner{.installation = installation_,
                                   .catalogue = catalogue_,
                                   .timeout_s = flags_.options.timeout_s,
                                   .wrapper = wrapper_,
                                   .watches_marker = flags_.watches_marker,
                                   .lets_trials_finish = target_.environment.mps};
  const auto is_excused = [&](const model::TrialRecord& attempt) {
    return gate_.is_excused(attempt, result);
  };
  runner::RunParts parts{.target = target_,
                         .runner = runner,
                         .listener = progress,
                         .journal = outputs_.journal(),
                         .retries = {flags_.options, plan, result, is_excused},
                         .ignores_other_users = flags_.options.ignores_other_users};
  if (gate_.judges_latency())
    parts.next_repeat = [&](const model::RunResult& run) { return gate_.next_repeat(plan, run); };
  runner::run_plan(plan, parts, result);
}

void Session::judge(model::RunResult& result) const {
  const std::filesystem::path& path = outputs_.result_file().path();
  if (!flags_.files.anonymous) {
    gate_.judge(result, path);
    return;
  }
  // Before, so that both sides of the comparison are anonymous; and after, for the list's reasons.
  model::anonymize(result, wrapper_);
  gate_.judge(result, path);
  result.environment.host = target_.environment.host;
  model::anonymize(result, wrapper_);
}

// Saving comes first, since showing takes memory. A full disk must not cost both.
void Session::save_and_show(const model::RunResult& result, Format format) {
  std::vector<std::string> notes;
  std::exception_ptr failure;
  try {
    notes = outputs_.save_result(result);
  } catch (const std::system_error&) {
    failure = std::current_exception();
  }
  std::FILE* screen = outputs_.screen();
  const report::Terminal terminal = report::Terminal::of(screen);
  if (!result.trials.empty()) {
    report::write_text(screen, report::format_backend(result) + "\n" + format(result, terminal) +
                                   report::format_trial_notes(result, terminal));
  }
  if (result.stopped_because) Progress().note("stopped: " + *result.stopped_because);
  if (failure) std::rethrow_exception(failure);
  outputs_.say_saved(report::format_totals(result) + ". Result", outputs_.result_file());
  for (const std::string& note : notes) Progress().note(note);
  outputs_.save_reports(result, installation_);
  os::obey_interrupt();
  report::write_text(screen, report::format_verdict(result, terminal));
}

model::ExitCode Session::describe(const runner::Plan& plan) const {
  const bool lacks_gpu = std::ranges::any_of(plan, &runner::PlannedTrial::lacks_gpu);
  if (lacks_gpu && target_.gpu_problem) throw std::runtime_error(*target_.gpu_problem);
  report::print_document(
      fmt::format("backend: {}\ntrials: {}\nfaults: {}\n", name_of(target_.inventory.backend),
                  plan.size(), std::ranges::count_if(plan, &runner::PlannedTrial::causes_fault)));
  if (lacks_gpu) Progress().note("there is no GPU: " + target_.why_no_gpu);
  return lacks_gpu ? model::ExitCode::kSkipped : model::ExitCode::kAsExpected;
}

model::ExitCode Session::run(const runner::Plan& round, Format format,
                             const std::string& description) {
  // A result of that many is still well within what can be read back.
  constexpr std::size_t kMostTrials = 100'000;
  if (const std::size_t trials = round.size() * flags_.repeat; trials > kMostTrials) {
    throw model::UsageError("this run would have " + std::to_string(trials) +
                            " trials, and one may have at most 100000; select or repeat less");
  }
  // Whole rounds, so that drift during the run falls on every trial alike.
  runner::Plan plan;
  for (int turn = 0; turn < flags_.repeat; ++turn)
    plan.insert(plan.end(), round.begin(), round.end());
  if (flags_.dry_run) return describe(plan);
  runner::check_fault_budget(plan, flags_.options.max_faults);

  os::catch_interrupts();
  model::RunResult result = runner::empty_result(plan, target_);
  result.flags = recorded_flags();
  const os::OutputFile& out = outputs_.result_file();
  if (flags_.files.anonymous) {
    outputs_.journal().anonymize_with([&](model::RunResult& part) {
      part.environment = target_.environment;
      model::anonymize(part, wrapper_);
    });
  }
  if (!out.is_special())
    runner::start_or_resume(outputs_.journal(), out, flags_.resume, plan, result);
  if (result.trials.empty()) outputs_.begin(result);
  run_trials(plan, description, result);
  judge(result);
  save_and_show(result, format);
  return model::exit_code_of(result);
}

}  // namespace gpufault::commands
