#include <fmt/format.h>

#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/commands/progress.h"
#include "harness/commands/survey_output.h"
#include "harness/os/interrupt.h"
#include "harness/report/text/survey_text.h"
#include "harness/runner/host.h"
#include "harness/runner/survey_runner.h"

namespace gpufault::commands {
namespace {

constexpr const char* kSurveyExamples = R"(Examples:
  gpufault survey --out before.json      every question that needs no fault
  gpufault diff before.json after.json   what a driver upgrade changed
  gpufault survey 'capture-*'            some groups; --list names them all
  gpufault survey --faults               also what follows a fault; causes up to 10

Exit status: 0 done; 2 bad usage; 77 questions were left out, for want of a GPU or under MPS;
99 the survey could not go on.)";

struct SurveyFlags {
  std::vector<std::string> groups;
  runner::RunOptions options;
  std::optional<std::string> out;
  bool faults = false;
  bool anonymous = false;
  bool dry_run = false;
  bool list = false;
};

void list_groups(const runner::SurveyPlan& plan) {
  std::string text;
  for (auto first = plan.begin(); first != plan.end();) {
    const auto end = std::find_if(first, plan.end(), [&](const runner::SurveyQuestion& question) {
      return question.group != first->group;
    });
    text += fmt::format("{:30} {:4}\n", first->group, end - first);
    first = end;
  }
  report::print_text(text);
}

// Fits the plan to the machine. False if that has cost questions.
bool fit_to_target(runner::SurveyPlan& plan, const runner::Target& target, Progress& progress) {
  if (target.gpu_problem && std::ranges::any_of(plan, &runner::SurveyQuestion::needs_gpu))
    throw std::runtime_error(*target.gpu_problem);
  const std::optional<std::string> loss = runner::drop_unanswerable(plan, target);
  if (loss) progress.note(*loss);
  return !loss;
}

model::ExitCode execute(const SurveyFlags& flags) {
  using enum model::ExitCode;
  const auto installation = runner::Installation::of_this_program();
  const auto select = [&] {
    return runner::select_survey_groups(runner::list_survey_questions(installation), flags.groups,
                                        flags.faults || flags.list);
  };
  if (flags.list) {
    list_groups(select());
    return kAsExpected;
  }
  SurveyOutput output(flags.out, flags.anonymous);
  if (!flags.dry_run) output.supersede();
  runner::SurveyPlan plan = select();
  model::Survey survey{.started = runner::utc_now()};
  bool is_whole = true;
  try {
    Progress progress;
    const runner::Target target =
        runner::find_target(installation, flags.options, runner::find_gpu_sign("/"));
    survey.environment = target.environment;
    is_whole = fit_to_target(plan, target, progress);
    if (flags.dry_run) {
      report::print_document(fmt::format("backend: {}\nquestions: {}\nfaults: {}\n",
                                         name_of(target.inventory.backend), plan.size(),
                                         runner::count_survey_faults(plan)));
      return is_whole ? kAsExpected : kSkipped;
    }
    runner::note_choice_of_emulator(flags.options, target, progress);
    os::catch_interrupts();
    output.begin(survey);
    runner::run_survey(plan, {installation, target, flags.options, progress}, survey);
  } catch (const model::UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (flags.dry_run) throw;
    // It is saved all the same, or yesterday's file would stand for a machine that is now broken.
    survey.stopped_because = error.what();
  }
  if (!survey.answers.empty()) report::write_text(output.screen(), report::format_survey(survey));
  if (survey.stopped_because) Progress().note("stopped: " + *survey.stopped_because);
  if (const auto note = output.save(survey)) Progress().note(*note);
  os::obey_interrupt();
  if (!survey.complete) return kCouldNotGoOn;
  return is_whole ? kAsExpected : kSkipped;
}

}  // namespace

Command add_survey_command(CLI::App& program) {
  constexpr int kLastDevice = 1023;
  const auto flags = std::make_shared<SurveyFlags>();
  runner::RunOptions& options = flags->options;
  CLI::App& parser =
      *program.add_subcommand("survey", "Ask CUDA thousands of questions, with no fault");
  parser.add_option("GROUP", flags->groups, "Groups of questions, families or globs")
      ->type_name("");
  parser.add_flag("--list", flags->list, "Only list the groups, and their numbers of questions");
  parser.add_flag("--faults", flags->faults, "Also ask what takes a fault, 10 at most");
  parser.add_flag("--yes", options.ignores_other_users, "Cause faults although the GPU is in use");
  add_value_flag(parser, "--backend", "NAME", "auto, cuda or emulator (default auto)",
                 [&](const std::string& text) {
                   options.backend.reset();
                   if (text != "auto")
                     options.backend = parse_choice<Backend>("--backend", text, "auto, ");
                 });
  add_value_flag(parser, "--device", "N",
                 "The GPU, counted within CUDA_VISIBLE_DEVICES (default 0)",
                 [&](const std::string& text) {
                   options.devices = {parse_number("--device", text, 0, kLastDevice)};
                 });
  add_text_flag(parser, "--out", "FILE", "The file (default: a new gpufault-survey-*.json here)",
                flags->out);
  parser.add_flag("--anonymous", flags->anonymous,
                  "Leave the host name, GPU UUIDs and absolute paths out of the file");
  parser.add_flag("--dry-run", flags->dry_run, "Only say how many questions and faults there are");
  return {.parser = &parser,
          .examples = kSurveyExamples,
          .execute = [flags] { return execute(*flags); },
          .supersede_outputs =
              [flags] {
                if (!flags->dry_run && !flags->list)
                  SurveyOutput(flags->out, flags->anonymous).supersede();
              }};
}

}  // namespace gpufault::commands
