#include "harness/runner/own_cases.h"

#include <algorithm>
#include <set>

#include "harness/model/failure.h"
#include "harness/model/hash.h"
#include "harness/model/json.h"
#include "harness/runner/files.h"
#include "harness/runner/linkage.h"
#include "harness/runner/search_path.h"
#include "harness/wire/trace.h"

namespace gpufault {
namespace {

namespace fs = std::filesystem;

// Judged by its contents, so that no other program in the folder is started.
bool is_case(const fs::path& file) {
  if (!is_program(file)) return false;
  const std::string contents = read_file_if_present(file);
  const std::optional<std::string> runtime = read_linkage(contents).shared_runtime();
  if (!runtime || contents.find(wire::kTraceFdVariable) == std::string::npos) return false;
  // The emulator could not take that one's place, and the case would reach a real GPU.
  if (*runtime != GPUFAULT_RUNTIME) {
    throw UsageError("the case '" + file.string() + "' needs " + *runtime +
                     ", and this gpufault has " + GPUFAULT_RUNTIME +
                     "; build it against this installation");
  }
  return true;
}

}  // namespace

CaseInfo describe_case(const fs::path& program, const Catalogue& catalogue) {
  const ProcessResult answer = run_process({.arguments = {program, "--describe"}});
  if (!answer.succeeded()) {
    throw UsageError("'" + program.string() + " --describe' " + answer.describe_failure());
  }
  auto [info, codes] = from_json<Description>(answer.output);
  info.name = program.filename();
  for (const int code : codes) {
    const std::string name = catalogue.error_with_code(code).name;
    if (std::ranges::count(info.errors, name) == 0) info.errors.push_back(name);
  }
  return info;
}

Catalogue with_own_cases(Catalogue catalogue, const fs::path& folder) {
  std::error_code problem;
  const std::set<fs::path> files(fs::directory_iterator(folder, problem), {});
  if (problem)
    throw UsageError("--cases: cannot read '" + folder.string() + "': " + problem.message());
  catalogue.cases.clear();
  for (const fs::path& file : files) {
    if (!is_case(file)) continue;
    CaseInfo info = describe_case(file, catalogue);
    info.family = kOwnFamily;
    info.source_hash = hash_of(to_json(CaseList{{info}}));  // the source is not at hand
    catalogue.cases.push_back({.info = info});
  }
  if (catalogue.cases.empty()) {
    throw UsageError("--cases: there is no case in '" + folder.string() +
                     "'; name the folder that holds the programs that gpufault_add_case built");
  }
  return catalogue;
}

}  // namespace gpufault
