#pragma once

#include <filesystem>

#include "harness/model/survey.h"

namespace gpufault::runner {

// A survey that a later one was meant to replace, and never did, is read as incomplete.
// Throws UsageError, which names the file and the cause.
model::Survey read_survey_file(const std::filesystem::path& path);

}  // namespace gpufault::runner
