#include "harness/runner/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

#include "harness/model/failure.h"
#include "harness/model/hash.h"
#include "harness/model/json.h"
#include "harness/os/files.h"

namespace gpufault::runner {
namespace {

os::Descriptor open_and_lock(const std::filesystem::path& path, const os::OutputFile& out) {
  os::Descriptor file(
      open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE));
  if (!file.is_open())
    throw model::UsageError("cannot write '" + path.string() + "': " + std::strerror(errno));
  // Some shared file systems have no locks, which is no reason to stop.
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw model::UsageError("another run is writing '" + out.path().string() + "'");
  }
  return file;
}

}  // namespace

std::filesystem::path journal_beside(const std::filesystem::path& result) {
  return result.string() + ".journal";
}

// Hashed, since an anonymous run has a journal too.
std::string boot_id() {
  return model::hash_of(os::read_file_if_present("/proc/sys/kernel/random/boot_id"));
}

// It lies beside the file itself, so that two runs meet at it whichever links they were given.
Journal::Journal(const os::OutputFile& out)
    : path_(journal_beside(out.target())), file_(open_and_lock(path_, out)) {}

Journal::~Journal() {
  if (file_.is_open() && is_empty()) remove();
}

bool Journal::is_empty() const { return lseek(file_.get(), 0, SEEK_END) == 0; }

void Journal::supersede(model::RunResult unstarted) const {
  unstarted.stopped_because =
      "the last run was refused, or killed as it began; to use the result from before it, delete " +
      path_.filename().string();
  if (file_.is_open() && is_empty()) {
    os::write_all(file_, model::to_json_line(model::JournalEntry{.run = unstarted}),
                  "cannot write '" + path_.string() + "'");
  }
}

model::EarlierAttempt Journal::read() const {
  try {
    return model::parse_journal(os::read_file(path_));
  } catch (const model::UsageError& error) {
    throw model::UsageError("the journal '" + path_.string() +
                            "' is damaged; delete it to start again: " + error.what());
  }
}

void Journal::start(model::JournalEntry head) {
  head_ = std::move(head);
  if (anonymize_ && head_.run) anonymize_(*head_.run);
}

void Journal::continue_after(const model::EarlierAttempt& earlier) {
  truncate_to(earlier.whole_bytes);
  has_trials_ = true;
  failed_attempts_ = earlier.failed_attempts;
}

void Journal::remove() {
  unlink(path_.c_str());
  file_ = os::Descriptor();
}

model::TrialRecord Journal::to_write(const model::TrialRecord& trial) const {
  if (!anonymize_) return trial;
  model::RunResult run{.trials = {trial}};
  anonymize_(run);
  return std::move(run.trials.front());
}

void Journal::truncate_to(std::size_t bytes) const {
  if (ftruncate(file_.get(), static_cast<off_t>(bytes)) != 0)
    os::throw_errno("cannot write '" + path_.string() + "'");
}

void Journal::append(const model::JournalEntry& entry, bool must_survive_reboot) {
  if (!file_.is_open()) return;
  const std::string what = "cannot write '" + path_.string() + "'";
  const std::string head = has_trials_ ? "" : model::to_json_line(head_);
  if (!has_trials_) truncate_to(0);
  is_torn_ = true;
  os::write_all(file_, head + model::to_json_line(entry), what);
  is_torn_ = false;
  has_trials_ = true;
  if (must_survive_reboot && fsync(file_.get()) != 0) os::throw_errno(what);
}

// Only a real GPU can bring the machine down, and a sync would outlast an emulated trial.
void Journal::trial_starts(const PlannedTrial& planned) {
  append({.starting_in_boot = boot_id()}, !planned.real_gpus().empty());
}

void Journal::attempt_failed(const PlannedTrial& planned, const model::TrialRecord& attempt) {
  failed_attempts_.push_back(attempt);
  append({.attempt = to_write(attempt)}, !planned.real_gpus().empty());
}

void Journal::trial_finished(const PlannedTrial& planned, const model::TrialRecord& trial) {
  failed_attempts_.clear();
  append({.trial = to_write(trial)}, !planned.real_gpus().empty());
}

bool Journal::close(const model::RunResult& saved) {
  if (!file_.is_open()) return false;
  if (saved.complete || !has_trials_) {
    remove();
    return false;
  }
  if (!is_torn_) append({.saved = true}, false);
  return true;
}

}  // namespace gpufault::runner
