#include "harness/runner/installation.h"

#include "harness/model/failure.h"
#include "harness/model/json.h"
#include "harness/runner/files.h"
#include "harness/runner/recorded_files.h"
#include "harness/wire/layout.h"
#include "harness/wire/workloads.h"

namespace gpufault {

Installation Installation::of_this_program() {
  return {.root = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()};
}

Catalogue Installation::read_catalogue() const {
  const std::filesystem::path path = root / layout::kCatalogue;
  try {
    return from_json<Catalogue>(read_file(path));
  } catch (const std::exception& error) {
    throw std::runtime_error("the installation in '" + root.string() +
                             "' has no usable catalogue: " + error.what() +
                             ". Keep bin/ beside lib/, libexec/ and share/.");
  }
}

std::vector<RunResult> Installation::read_recorded_runs() const {
  std::vector<RunResult> runs;
  for (const auto& entry : std::filesystem::directory_iterator(root / layout::kRuns)) {
    if (entry.path().extension() == ".json") runs.push_back(read_result_file(entry.path()));
  }
  return runs;
}

std::filesystem::path Installation::program_of(const CaseInfo& info) const {
  return root / (info.family == workloads::kFamily ? layout::kWorkloads : layout::kCases) /
         info.name;
}

bool Installation::has_stub_driver() const {
  return std::filesystem::exists(root / layout::kStubDriverFolder / "libcuda.so.1");
}

}  // namespace gpufault
