#include <memory>

#include "harness/commands/command.h"
#include "harness/model/json.h"
#include "harness/report/case_list.h"
#include "harness/runner/installation.h"

namespace gpufault {
namespace {

constexpr const char* kExamples = R"(Examples:
  gpufault list                 every case
  gpufault list device-faults   one family
  gpufault list --json          with expectations, fixes and sources of evidence)";

struct ListFlags {
  std::vector<std::string> patterns;
  bool json = false;
};

ExitCode execute(const ListFlags& flags) {
  const Catalogue catalogue = Installation::of_this_program().read_catalogue();
  const CaseList list{.cases = catalogue.select(flags.patterns)};
  print_or_throw(flags.json ? to_json(list)
                            : format_case_list(list.cases, catalogue, Terminal::of(stdout)));
  return ExitCode::kAsExpected;
}

}  // namespace

Command add_list_command(CLI::App& program) {
  const auto flags = std::make_shared<ListFlags>();
  CLI::App& parser = *program.add_subcommand("list", "Show the catalogue of cases");

  parser.add_option("PATTERN", flags->patterns, "Case names, families or globs")->type_name("");
  parser.add_flag("--json", flags->json, "Print JSON");
  return {.parser = &parser, .examples = kExamples, .execute = [flags] { return execute(*flags); }};
}

}  // namespace gpufault
