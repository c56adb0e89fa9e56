// Reads the files that users give. Each of these throws a UsageError that names the file and the
// cause.
#pragma once

#include <filesystem>

#include "harness/model/json.h"

namespace gpufault::runner {

// As UTF-8.
std::string read_text_file(const std::filesystem::path& path);

model::Recorded read_recorded_file(const std::filesystem::path& path);
model::RunResult read_result_file(const std::filesystem::path& path);

// The same, for a file that is to be judged. If a later run was meant to replace it and never did,
// these give that run, from its journal.
model::Recorded read_latest_recorded(const std::filesystem::path& path);
model::RunResult read_latest_result(const std::filesystem::path& path);

// The journal beside a result or survey, if it holds a later run that the file does not.
std::optional<std::filesystem::path> unsaved_journal_of(const std::filesystem::path& result);

std::vector<model::KnownFailure> read_known_failures(const std::filesystem::path& path,
                                                     const model::Catalogue& catalogue);
std::vector<std::string> read_nodes(const std::filesystem::path& path);

}  // namespace gpufault::runner
