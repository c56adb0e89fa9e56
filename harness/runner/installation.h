#pragma once

#include <filesystem>
#include <string>

#include "harness/model/run_result.h"

namespace gpufault {

// The folder above the running program's bin/, wherever it has been moved to.
struct Installation {
  std::filesystem::path root;

  static Installation of_this_program();

  [[nodiscard]] Catalogue read_catalogue() const;
  [[nodiscard]] std::vector<RunResult> read_recorded_runs() const;
  [[nodiscard]] std::filesystem::path program_of(const CaseInfo& info) const;
  [[nodiscard]] bool has_stub_driver() const;
};

}  // namespace gpufault
