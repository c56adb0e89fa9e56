// Keeps a run's finished trials on disk, in FILE.journal, until its result is complete.
#pragma once

#include <filesystem>
#include <string>

#include "harness/model/journal_entry.h"
#include "harness/runner/files.h"
#include "harness/runner/plan.h"

namespace gpufault {

class Journal {
 public:
  // Keeps nothing: for a result that goes to a device or a pipe.
  Journal() = default;
  // Locks the journal of `out`. With `resume`, adds to `run` what an earlier attempt finished.
  // Throws UsageError where going on would lose trials, or mix two different runs.
  Journal(const OutputFile& out, bool resume, const Plan& plan, RunResult& run);

  // These throw std::system_error, as on a full disk.
  void trial_starts(const PlannedTrial& planned);
  void trial_finished(const PlannedTrial& planned, const TrialRecord& trial);

  // Call once the result is saved. True if the journal stays, for --resume.
  bool close(const RunResult& saved);

 private:
  void append(const JournalEntry& entry, bool must_survive_reboot);

  std::filesystem::path path_;
  Descriptor file_;
  JournalEntry head_;  // written with the first trial, unless it is there already
  bool has_trials_ = false;
};

}  // namespace gpufault
