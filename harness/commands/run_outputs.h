// The files that a run reads and writes beside its trials.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/run_result.h"
#include "harness/runner/files.h"
#include "harness/runner/installation.h"

namespace gpufault {

struct OutputFlags {
  std::optional<std::string> out;
  std::optional<std::string> benchmark_out;
  std::optional<std::string> junit;
  std::optional<std::string> html;
  std::optional<std::string> baseline;
  bool anonymous = false;
};

class RunOutputs {
 public:
  // Throws UsageError for any file that could not be read or written later.
  // Of the baseline, only the cases that `patterns` select are kept.
  RunOutputs(const OutputFlags& flags, const std::vector<std::string>& patterns);

  [[nodiscard]] const OutputFile& result_file() const { return result_; }
  void check_baseline_is_of(Backend backend) const;

  // Anonymizes `run` if that was asked for.
  void save_result(RunResult& run) const;
  void save_reports(const RunResult& run, const Installation& installation) const;
  // Prints the comparison with the baseline, if there is one. True if it fails.
  [[nodiscard]] bool differs_from_baseline(const RunResult& run) const;

 private:
  OutputFlags flags_;
  OutputFile result_;
  std::optional<OutputFile> benchmark_;
  std::optional<OutputFile> junit_;
  std::optional<OutputFile> html_;
  std::optional<RunResult> baseline_;
};

}  // namespace gpufault
