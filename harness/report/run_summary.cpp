#include "harness/report/run_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/model/duration.h"
#include "harness/report/table.h"

namespace gpufault {
namespace {

Colour colour_of(Verdict verdict) {
  if (is_failure(verdict)) return Colour::kBad;
  return verdict == Verdict::kPass ? Colour::kGood : Colour::kCaution;
}

std::string label_of(const TrialRecord& trial) {
  return trial.case_name + (trial.settings.fixed ? " --fixed" : "");
}

std::string error_text(const TrialRecord& trial) {
  if (trial.error) return trial.error->text();
  if (trial.data == DataState::kWrong) return "none, and wrong data";
  return trial.stage ? "none" : "-";
}

std::string context_text(ContextState context) {
  if (context == ContextState::kUnchecked) return "-";
  if (context == ContextState::kAbsent) return "none";
  return context == ContextState::kLost ? "died" : "alive";
}

std::string duration_text(const std::optional<std::int64_t>& nanoseconds) {
  return nanoseconds ? format_duration(static_cast<double>(*nanoseconds)) : "-";
}

std::string used_gpus(const RunResult& run) {
  std::set<std::size_t> ordinals;
  for (const TrialRecord& trial : run.trials) {
    ordinals.insert(trial.devices.begin(), trial.devices.end());
  }
  std::string names;
  for (const std::size_t ordinal : ordinals) {
    if (ordinal >= run.environment.devices.size()) continue;
    const Device& device = run.environment.devices[ordinal];
    names += fmt::format("{} (device {}, compute capability {}), ", device.name, ordinal,
                         device.compute_capability.text());
  }
  return names.empty() ? "no GPU used, " : names;
}

std::string first_line_of_output(const TrialRecord& trial) {
  const auto more = std::ranges::count(trial.output, '\n') - 1;
  const bool is_cut = more > 0 || trial.output_dropped_bytes > 0;
  constexpr std::size_t kLongest = 300;
  return trial.output.substr(0, std::min(trial.output.find('\n'), kLongest)) +
         (is_cut ? " (more in the result file)" : "");
}

// A remark, and the trials that it is true of.
struct Note {
  Cell kind;
  std::string text;
  std::vector<std::string> labels;
};

void add_note(std::vector<Note>& notes, const Cell& kind, const std::string& text,
              const TrialRecord& trial) {
  if (text.empty()) return;
  auto note = std::ranges::find_if(
      notes, [&](const Note& known) { return known.kind.text == kind.text && known.text == text; });
  if (note == notes.end()) note = notes.insert(note, {.kind = kind, .text = text});
  if (std::ranges::count(note->labels, label_of(trial)) == 0)
    note->labels.push_back(label_of(trial));
}

std::string format_notes(const std::vector<Note>& notes, const Terminal& terminal) {
  std::string text;
  for (const Note& note : notes) {
    // Those that failed are always named: a table of latencies does not show them.
    constexpr std::size_t kMostNamed = 4;
    const std::string who = note.labels.size() > kMostNamed && note.kind.colour != Colour::kBad
                                ? fmt::format("{} cases", note.labels.size())
                                : fmt::format("{}", fmt::join(note.labels, ", "));
    text += fmt::format("{} ({}): {}\n", terminal.paint(note.kind.text, note.kind.colour),
                        printable(who), printable(note.text));
  }
  return text;
}

}  // namespace

Row trial_row(const TrialRecord& trial) {
  const Latency& latency = trial.latency;
  return {{label_of(trial)},
          {error_text(trial)},
          {trial.noticed == false
               ? std::string("not ") + name_of(trial.settings.observer) + "; final sync"
               : trial.reported_by.value_or("-")},
          {context_text(trial.context)},
          {latency.calls_between ? std::to_string(*latency.calls_between) : "-"},
          {duration_text(latency.launch_to_report_ns)},
          {duration_text(latency.fault_to_report_ns)},
          {name_of(trial.backend)},
          {name_of(trial.verdict), colour_of(trial.verdict)}};
}

std::string format_backend(const RunResult& run) {
  const Environment& environment = run.environment;
  if (environment.backend == Backend::kEmulator) {
    return fmt::format(
        "Back end: emulator, built with CUDA {}. No GPU is used.\n"
        "Emulated errors and times say nothing about any driver.\n",
        environment.toolkit.text());
  }
  return printable(fmt::format("Back end: cuda; {}driver {}, runtime {}.", used_gpus(run),
                               environment.driver.value_or("not found"),
                               environment.runtime.value_or(environment.toolkit).text())) +
         "\n";
}

std::string format_trial_table(const RunResult& run, const Terminal& terminal) {
  std::vector<Row> rows;
  rows.reserve(run.trials.size());
  for (const TrialRecord& trial : run.trials) rows.push_back(trial_row(trial));
  return format_table({{"case"},
                       {"error"},
                       {"reported by"},
                       {"context"},
                       {"calls\nbetween", Align::kRight},
                       {"launch to\nreport", Align::kRight},
                       {"fault to\nreport", Align::kRight},
                       {"back end"},
                       {"verdict"}},
                      std::move(rows), terminal);
}

std::string format_outputs(const RunResult& run, const Terminal& terminal) {
  std::vector<Note> notes;
  for (const TrialRecord& trial : run.trials) {
    add_note(notes, {"output"}, first_line_of_output(trial), trial);
    if (!trial.xids.empty()) add_note(notes, {"kernel log"}, trial.xids.front(), trial);
  }
  return format_notes(notes, terminal);
}

std::string format_trial_notes(const RunResult& run, const Terminal& terminal) {
  std::vector<Note> notes;
  for (const TrialRecord& trial : run.trials) {
    add_note(notes, {name_of(trial.verdict), colour_of(trial.verdict)}, trial.reason, trial);
    add_note(notes, {"no fault-to-report time"}, trial.latency.note, trial);
  }
  const bool lacks_log = run.kernel_log == KernelLogState::kUnreadable;
  return format_notes(notes, terminal) +
         (lacks_log ? "The kernel log was not readable, so no Xid is attached.\n" : "");
}

std::string format_totals(const RunResult& run) {
  std::string counts;
  for (const Verdict verdict : all_of<Verdict>()) {
    if (const auto count = std::ranges::count(run.trials, verdict, &TrialRecord::verdict)) {
      counts += fmt::format("{}{} {}", counts.empty() ? ": " : ", ", count, name_of(verdict));
    }
  }
  return fmt::format("{} trial{}{}", run.trials.size(), run.trials.size() == 1 ? "" : "s", counts);
}

}  // namespace gpufault
