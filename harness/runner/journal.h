// Keeps a run's finished trials on disk, in FILE.journal, until its result is complete.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/model/journal_entry.h"
#include "harness/model/journal_reader.h"
#include "harness/os/descriptor.h"
#include "harness/os/output_file.h"
#include "harness/runner/plan.h"

namespace gpufault::runner {

// Differs after each reboot.
std::string boot_id();

std::filesystem::path journal_beside(const std::filesystem::path& result);

class Journal {
 public:
  // Keeps nothing: for a result that goes to a device or a pipe.
  Journal() = default;
  // Opens and locks the journal of `out`. Throws UsageError if another run holds it.
  explicit Journal(const os::OutputFile& out);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();  // leaves no empty file

  // Whatever is written from now on goes through `anonymize` first.
  void anonymize_with(std::function<void(model::RunResult&)> anonymize) {
    anonymize_ = std::move(anonymize);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // What the file holds already. Throws UsageError if it is damaged.
  [[nodiscard]] model::EarlierAttempt read() const;

  // These six throw std::system_error, as on a full disk.
  // Says that a run or survey was begun, unless the file holds one already. If that is refused or
  // killed as it starts, `diff` finds this, and does not take the earlier file for it.
  void supersede(model::RunResult unstarted) const;
  // The first trial replaces what the file holds by a run that `head` describes.
  void start(model::JournalEntry head);
  // Keeps the earlier attempt's lines, except a last one that was cut short.
  void continue_after(const model::EarlierAttempt& earlier);
  void trial_starts(const PlannedTrial& planned);
  void attempt_failed(const PlannedTrial& planned, const model::TrialRecord& attempt);
  void trial_finished(const PlannedTrial& planned, const model::TrialRecord& trial);

  // Those of the unfinished trial, also from before a --resume, so that its retry is never taken
  // for a first attempt.
  [[nodiscard]] const std::vector<model::TrialRecord>& failed_attempts() const {
    return failed_attempts_;
  }

  // Call once the result is saved. True if the journal stays, for --resume.
  bool close(const model::RunResult& saved);

 private:
  [[nodiscard]] bool is_empty() const;
  void remove();
  [[nodiscard]] model::TrialRecord to_write(const model::TrialRecord& trial) const;
  void truncate_to(std::size_t bytes) const;
  void append(const model::JournalEntry& entry, bool must_survive_reboot);

  std::filesystem::path path_;
  os::Descriptor file_;
  model::JournalEntry head_;  // written with the first trial, unless it is there already
  bool has_trials_ = false;
  bool is_torn_ = false;  // a write failed, and nothing may follow its part of a line
  std::function<void(model::RunResult&)> anonymize_;
  std::vector<model::TrialRecord> failed_attempts_;
};

}  // namespace gpufault::runner
