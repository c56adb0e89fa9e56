#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/commands/output_files.h"
#include "harness/commands/progress.h"
#include "harness/diagnose/emulate/calls_page.h"
#include "harness/diagnose/emulate/emulation.h"
#include "harness/diagnose/emulate/findings_file.h"
#include "harness/diagnose/emulate/summary.h"
#include "harness/os/interrupt.h"

namespace gpufault::commands {
namespace {

constexpr const char* kEmulateExamples =
    R"(If the program succeeds and an error was found, the exit status is 1.

Examples:
  gpufault emulate add.cu 1000                  compile and run, with no GPU
  gpufault emulate --strict main.cu reduce.cu   also find the bugs that a GPU lets pass
  gpufault emulate --inject each add.cu         which failures does it ignore?
  gpufault emulate --inject cudaMalloc:2 a.cu   the second cudaMalloc fails
  gpufault emulate --strict --html a.html a.cu  draw its streams and missing waits
  gpufault emulate --nvcc-flag=-DN=64 main.cu   a flag for nvcc
  gpufault emulate --timeout 60 --findings f.json lab.cu
  gpufault emulate ./add                        built with -cudart shared -lineinfo -g)";

struct EmulateFlags {
  emulate::EmulationRequest request;
  std::optional<std::string> findings_file;
  std::optional<std::string> html_file;
  bool debug = false;
  int error_status = 1;
  std::string misplaced_flag;
};

int status_of(const emulate::Emulation& emulation, const EmulateFlags& flags) {
  constexpr int kTimedOutStatus = 124;     // as timeout(1) reports it
  constexpr int kFirstSignalStatus = 128;  // as a shell reports it
  const os::ProcessResult& program = emulation.program;
  if (program.end == os::ProcessResult::End::kTimedOut) return kTimedOutStatus;
  if (program.end == os::ProcessResult::End::kSignalled) return kFirstSignalStatus + program.status;
  if (program.status != 0) return program.status;
  if (emulation.lost_findings) return static_cast<int>(model::ExitCode::kCouldNotGoOn);
  return emulation.count(wire::Severity::kError) > 0 ? flags.error_status : 0;
}

// The file is written even for a program that never ran, so that an older file cannot pass for it.
emulate::Emulation emulate_and_report(const EmulateFlags& flags,
                                      const std::optional<os::OutputFile>& file) {
  const emulate::EmulationRequest& request = flags.request;
  emulate::Emulation emulation;
  try {
    Progress progress;
    emulation = emulate::emulate(request, runner::Installation::of_this_program(), progress);
  } catch (const std::exception& error) {
    if (file) file->write(emulate::findings_file_for_refusal(error.what(), request.is_strict));
    os::obey_interrupt();
    throw;
  }
  emulation.misplaced_flag = flags.misplaced_flag;
  report::write_text(stderr, emulate::format_summary(emulation, report::Terminal::of(stderr)));
  if (file) file->write(emulate::findings_file_for(emulation));
  return emulation;
}

// A flag that was also given before the file is surely the program's own.
std::string first_misplaced_flag(const CLI::App& parser, const std::vector<std::string>& command) {
  for (const std::string& word : command) {
    std::string name = word.substr(0, word.find('='));
    const CLI::Option* flag = name.starts_with('-') ? parser.get_option_no_throw(name) : nullptr;
    if (flag != nullptr && flag != parser.get_help_ptr() && flag->count() == 0) return name;
  }
  return "";
}

struct EmulateOutputs {
  std::optional<os::OutputFile> findings;
  std::optional<os::OutputFile> page;
};

EmulateOutputs outputs_of(const EmulateFlags& flags, const std::vector<std::string>& command) {
  if (flags.findings_file && !emulate::sources_in({*flags.findings_file}).empty()) {
    throw model::UsageError("--findings takes the JSON file to write, and '" +
                            *flags.findings_file + "' is a source file");
  }
  constexpr OutputKind kFindingsFile{
      "a list of findings", "{", {R"("backend")", R"("findings")"}, true};
  OutputFiles files({command.begin(), command.end()});
  EmulateOutputs outputs{.findings = files.add_if_named(flags.findings_file, kFindingsFile),
                         .page = files.add_if_named(flags.html_file, kHtmlFile)};
  files.empty_earlier_reports();
  return outputs;
}

model::ExitCode execute(EmulateFlags flags, const CLI::App& parser) {
  std::vector<std::string> command = parser.remaining();
  const auto [file, page] = outputs_of(flags, command);
  const bool has_separator = !command.empty() && command.front() == "--";
  if (has_separator) {
    command.erase(command.begin());
  } else if (!command.empty() && command.front().starts_with('-')) {
    throw model::UsageError("emulate has no flag '" + command.front() + "' (see --help)");
  }
  if (command.empty())
    throw model::UsageError("emulate needs a .cu file or a program (see --help)");
  flags.request.lists_calls = file || page;
  if (!has_separator) flags.misplaced_flag = first_misplaced_flag(parser, command);
  flags.request.command = std::move(command);
  if (flags.debug) flags.request.nvcc_flags.emplace_back("-G");

  os::catch_interrupts();  // so that the temporary folder goes
  const emulate::Emulation emulation = emulate_and_report(flags, file);
  if (page) page->write(emulate::calls_page(emulation, flags.request.command.front()));
  // A shell leaves a loop on Ctrl-C only if the command itself was killed by the signal.
  if (emulation.program.end == os::ProcessResult::End::kSignalled &&
      emulation.program.status == emulation.interrupt)
    std::raise(emulation.interrupt);
  os::obey_interrupt();
  return static_cast<model::ExitCode>(status_of(emulation, flags));
}

}  // namespace

Command add_emulate_command(CLI::App& program) {
  const auto flags = std::make_shared<EmulateFlags>();
  CLI::App& parser = *program.add_subcommand(
      "emulate", "Run your own CUDA program with no GPU, and see where its errors come from");
  parser.prefix_command();
  // CLI11 ends a command at "--" unless it awaits a positional argument. No word suits this one, so
  // they all remain.
  parser.validate_positionals()
      ->add_option("PROGRAM", "Or .cu files to compile; what follows goes to the program")
      ->type_name("")
      ->check([](const std::string& /*word*/) { return std::string("never suits"); });
  parser.add_flag("--strict", flags->request.is_strict,
                  "Also report bugs that a GPU lets pass, such as overruns and races");
  parser.add_flag("-G", flags->debug, "Compile the kernels without optimisation");
  parser
      .add_option("--nvcc-flag", flags->request.nvcc_flags,
                  "One more argument for nvcc; may be repeated")
      ->type_name("FLAG")
      ->allow_extra_args(false);
  parser
      .add_option("--error-exitcode", flags->error_status,
                  "Exit with N, not 1, if the program succeeds and an error was found")
      ->type_name("N")
      ->check(CLI::Range(0, 255).description(""));
  add_value_flag(parser, "--timeout", "S",
                 "Stop the program after S seconds, and say where each kernel is",
                 [flags](const std::string& text) {
                   flags->request.timeout.emplace(parse_number("--timeout", text, 0.001, 86'400.0));
                 });
  parser
      .add_option("--inject", flags->request.injections,
                  "Fail the Nth call of WHAT, which is a function, launch or fault")
      ->type_name("WHAT:N[=CODE]|each")
      ->allow_extra_args(false);
  add_text_flag(parser, "--html", "FILE", "Also draw the streams and waits, as a page",
                flags->html_file);
  add_text_flag(parser, "--findings", "FILE", "Also write the findings and calls to FILE, as JSON",
                flags->findings_file);
  return {.parser = &parser,
          .examples = kEmulateExamples,
          .execute = [flags, &parser] { return execute(*flags, parser); },
          .supersede_outputs = [flags, &parser] { outputs_of(*flags, parser.remaining()); }};
}

}  // namespace gpufault::commands
