#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "harness/model/failure.h"

namespace gpufault::commands {

struct Command {
  CLI::App* parser;
  const char* examples;                      // not a footer, which newer releases of CLI11 reflow
  std::function<model::ExitCode()> execute;  // once the flags are parsed
  // For a command line that is refused: no earlier result or report may stand for it.
  std::function<void()> supersede_outputs = [] {};
};

Command add_run_command(CLI::App& program);
Command add_survey_command(CLI::App& program);
Command add_list_command(CLI::App& program);
Command add_latency_command(CLI::App& program);
Command add_costs_command(CLI::App& program);
Command add_diff_command(CLI::App& program);
Command add_report_command(CLI::App& program);
Command add_codes_command(CLI::App& program);
Command add_show_command(CLI::App& program);
Command add_export_command(CLI::App& program);
Command add_emulate_command(CLI::App& program);
Command add_explain_command(CLI::App& program);
Command add_doctor_command(CLI::App& program);

}  // namespace gpufault::commands
