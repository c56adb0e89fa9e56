#include "harness/emulate/emulation.h"

#include <filesystem>

#include "harness/emulate/foreground.h"
#include "harness/emulate/program.h"
#include "harness/model/failure.h"
#include "harness/runner/cuda_variables.h"
#include "harness/runner/files.h"
#include "harness/runner/search_path.h"
#include "harness/runner/temporary_folder.h"
#include "harness/wire/layout.h"

namespace gpufault {
namespace {

namespace fs = std::filesystem;

// A CPU thread could fault before the launch has even returned. With this, the calls right after a
// launch succeed every time.
constexpr const char* kReportDelayUs = "50000";

std::string program_for(const EmulationRequest& request, const fs::path& folder,
                        const Installation& installation) {
  const std::string& name = request.command.front();
  std::error_code unreadable;
  if (name.ends_with(".cu")) {
    if (!fs::is_regular_file(name, unreadable)) throw UsageError("there is no file '" + name + "'");
    const fs::path program = folder / "program";
    compile_for_emulator(name, request.nvcc_flags, program, installation);
    return program;
  }
  if (!request.nvcc_flags.empty())
    throw UsageError("-G and --nvcc-flag need a .cu file, not '" + name + "'");
  if (is_program(name)) return fs::absolute(name);
  if (const auto found = find_program(name)) return *found;
  throw UsageError(fs::exists(name, unreadable)
                       ? "'" + name + "' is neither a .cu file nor a program"
                       : "there is no program or .cu file '" + name + "'");
}

Variables variables_for(const std::string& emulator, bool is_strict,
                        const Installation& installation) {
  Variables variables = inherited_variables();
  // Whatever gets past the emulator finds no driver, and so cannot fault a real GPU.
  std::string& search_path = variables["LD_LIBRARY_PATH"];
  search_path = layout::prepend_to_path_list(installation.root / layout::kEmptyDriverFolder,
                                             search_path.c_str());
  preload_emulator(variables, installation, emulator);
  variables["GPUFAULT_EMULATOR_STRICT"] = is_strict ? "1" : "0";
  variables.try_emplace("GPUFAULT_EMULATOR_REPORT_DELAY_US", kReportDelayUs);
  return variables;
}

}  // namespace

void emulate(const EmulationRequest& request, const Installation& installation,
             const std::function<void(const Emulation&)>& report) {
  const TemporaryFolder folder;
  const std::string program = program_for(request, folder.path(), installation);
  Variables variables =
      variables_for(emulator_for(program, installation), request.is_strict, installation);
  const fs::path log = folder.path() / "findings";
  variables["GPUFAULT_EMULATOR_FINDINGS"] = log;

  Emulation emulation{.program = run_in_foreground(program, request.command, variables),
                      .is_strict = request.is_strict};
  emulation.reached_emulator = fs::exists(log);
  emulation.findings = parse_findings(read_file_if_present(log));
  report(emulation);
}

}  // namespace gpufault
