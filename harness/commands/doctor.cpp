#include <memory>

#include "harness/commands/command.h"
#include "harness/commands/flags.h"
#include "harness/doctor/checkup.h"

namespace gpufault {
namespace {

constexpr const char* kExamples = R"(Examples:
  gpufault doctor                             this machine; causes no fault
  srun --gpus 2 gpufault doctor --json        what a job sees
  CUDA_VISIBLE_DEVICES=3,1 gpufault doctor --backend emulator)";

struct DoctorFlags {
  Backend backend = Backend::kCuda;
  double timeout_s = 60;
  bool json = false;
};

ExitCode execute(const DoctorFlags& flags) {
  Checkup checkup{.facts = examine(Installation::of_this_program(), flags.backend,
                                   std::chrono::duration<double>(flags.timeout_s))};
  checkup.problems = find_problems(checkup.facts);
  print_or_throw(flags.json ? to_json(checkup) : format_checkup(checkup, Terminal::of(stdout)));
  return is_usable(checkup.problems) ? ExitCode::kAsExpected : ExitCode::kUnexpected;
}

}  // namespace

Command add_doctor_command(CLI::App& program) {
  const auto flags = std::make_shared<DoctorFlags>();
  CLI::App& parser = *program.add_subcommand(
      "doctor", "Check the driver, runtime and devices, and say what to mend");
  add_choice_flag(parser, "--backend", "Whose machine to examine", flags->backend);
  add_number_flag(parser, "--timeout", "Seconds to wait for each of CUDA's answers",
                  flags->timeout_s, 0.1, 86400.0);
  parser.add_flag("--json", flags->json, "Print JSON");
  return {.parser = &parser, .examples = kExamples, .execute = [flags] { return execute(*flags); }};
}

}  // namespace gpufault
