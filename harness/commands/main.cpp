#include <fcntl.h>

#include <CLI/CLI.hpp>
#include <array>

#include "harness/commands/command.h"
#include "harness/os/out_of_memory.h"
#include "harness/report/text/terminal.h"

namespace gpufault::commands {
namespace {

constexpr const char* kMainExamples = R"(Examples:
  gpufault run                    trigger every failure, and save the result
  gpufault survey                 record how CUDA behaves, with no fault
  gpufault show assert-bad-label  why its error appears at the wrong line
  gpufault emulate add.cu         your own program, with no GPU
  gpufault latency                how late a fault is reported
  gpufault diff old.json new.json what changed between two runs
  gpufault explain train.log      the cause of the CUDA error in a log
  gpufault doctor                 what is wrong with this machine's CUDA
  gpufault run --help             a command's flags)";

// Otherwise a file that we open could take a closed stream's number, and receive its text.
void open_closed_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

// A typo must not leave yesterday's result standing. Parsing stops at the first bad flag, so the
// others are read here. Whatever else is wrong goes unsaid, since the user gets one message.
void supersede_outputs(const Command& command) {
  const auto attempt = [](const auto& step) {
    try {
      step();
    } catch (const std::runtime_error&) {
      return;
    }
  };
  for (CLI::Option* flag : command.parser->get_options()) {
    if (!flag->empty()) attempt([&] { flag->run_callback(); });
  }
  attempt(command.supersede_outputs);
}

model::ExitCode dispatch(int count, char** arguments) {
  CLI::App program("Triggers CUDA failures on purpose, and records how they are reported.",
                   "gpufault");
  program.set_version_flag("--version", "gpufault " GPUFAULT_VERSION);
  program.require_subcommand(0, 1);
  const std::array commands{
      add_run_command(program),     add_survey_command(program), add_list_command(program),
      add_show_command(program),    add_export_command(program), add_emulate_command(program),
      add_latency_command(program), add_costs_command(program),  add_diff_command(program),
      add_report_command(program),  add_codes_command(program),  add_explain_command(program),
      add_doctor_command(program)};
  const auto named = [&]() -> const Command* {
    for (const Command& command : commands) {
      if (command.parser->parsed()) return &command;
    }
    return nullptr;
  };
  const auto help = [&] {
    return program.help() + (named() != nullptr ? named()->examples : kMainExamples) + "\n";
  };
  const auto refuse = [&](const std::string& why) {
    if (named() != nullptr) supersede_outputs(*named());
    return model::UsageError(why);
  };
  try {
    program.parse(count, arguments);
  } catch (const CLI::CallForHelp&) {
    report::print_text(help());
    return model::ExitCode::kAsExpected;
  } catch (const CLI::CallForVersion& request) {
    report::print_text(std::string(request.what()) + "\n");
    return model::ExitCode::kAsExpected;
  } catch (const CLI::ParseError& error) {
    const bool lacks_command = named() == nullptr && arguments[1][0] != '-';
    throw refuse(
        (lacks_command ? "there is no command '" + std::string(arguments[1]) + "'" : error.what()) +
        " (see --help)");
  } catch (const model::UsageError& error) {
    throw refuse(error.what());
  }
  if (named() != nullptr) return named()->execute();
  report::write_text(stderr, help());
  return model::ExitCode::kBadUsage;
}

int fail(const char* message, model::ExitCode code) {
  report::write_text(stderr, "gpufault: " + report::printable(message) + "\n");
  return static_cast<int>(code);
}

}  // namespace
}  // namespace gpufault::commands

int main(int count, char** arguments) {
  using gpufault::model::ExitCode;
  gpufault::commands::open_closed_streams();
  gpufault::os::exit_cleanly_when_out_of_memory();
  try {
    return static_cast<int>(gpufault::commands::dispatch(count, arguments));
  } catch (const gpufault::model::UsageError& error) {
    return gpufault::commands::fail(error.what(), ExitCode::kBadUsage);
  } catch (const std::bad_alloc&) {
    gpufault::os::exit_out_of_memory();
  } catch (const std::exception& error) {
    return gpufault::commands::fail(error.what(), ExitCode::kCouldNotGoOn);
  }
}
