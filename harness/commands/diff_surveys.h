// `diff`, where its files are surveys.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/compare/gate.h"
#include "harness/model/failure.h"
#include "harness/os/output_file.h"

namespace gpufault::commands {

struct DiffOutputs {
  std::optional<os::OutputFile> junit;
  std::optional<os::OutputFile> page;
  std::FILE* screen;
};

struct SurveyDiffFlags {
  std::vector<std::string> files;
  std::optional<std::string> baseline;
  std::optional<compare::Gate> gate;  // With one, even one or two files are a fleet.
  bool json = false;
  bool all = false;
};

// False for a file that cannot be read, and for a pipe, which looking would empty.
bool is_survey_file(const std::filesystem::path& path);

model::ExitCode diff_surveys(const SurveyDiffFlags& flags, const model::Catalogue& catalogue,
                             const DiffOutputs& outputs);

}  // namespace gpufault::commands
