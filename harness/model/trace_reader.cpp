#include "harness/model/trace_reader.h"

#include <algorithm>
#include <span>

namespace gpufault {
namespace {

std::optional<CudaError> error_of(const wire::Call& call, const Catalogue& catalogue) {
  if (call.code == 0) return std::nullopt;
  return catalogue.error_with_code(call.code);
}

// Null unless the marker was seen first: never zero or less.
std::optional<std::int64_t> since_marker(const wire::Trace& trace, std::int64_t time_ns) {
  if (trace.marker_ns == 0 || trace.marker_ns >= time_ns) return std::nullopt;
  return time_ns - trace.marker_ns;
}

// `calls` starts at the trigger.
void read_report(const wire::Trace& trace, std::span<const wire::Call> calls,
                 const Catalogue& catalogue, TrialRecord& trial) {
  Latency& latency = trial.latency;
  const std::int64_t launch_ns = calls.front().begin_ns;
  if (trace.completed_ns > launch_ns) {
    latency.launch_to_completion_ns = trace.completed_ns - launch_ns;
    latency.marker_to_completion_ns = since_marker(trace, trace.completed_ns);
  }
  const auto report = std::ranges::find_if(calls, wire::is_report);
  if (report == calls.end()) {
    trial.stage = Stage::kNever;
    return;
  }
  trial.error = error_of(*report, catalogue);
  trial.reported_by = report->readable_name();
  trial.stage = report == calls.begin() ? Stage::kAtTrigger : Stage::kLater;
  trial.noticed = report->role != CallRole::kConfirm;
  std::int64_t between = 0;
  for (const wire::Call& call : std::span(calls.begin(), report)) {
    const bool saw_no_error = call.code == 0 || call.code == wire::kNotReadyCode;
    if (&call != &calls.front() && saw_no_error) between += call.count;
  }
  latency.calls_between = between;
  if (trace.marker_ns > launch_ns && since_marker(trace, report->end_ns))
    latency.launch_to_fault_ns = trace.marker_ns - launch_ns;
  if (report->role == CallRole::kConfirm) {  // its time would only measure the observer's bound
    latency.note = "the observer did not notice the fault; a final synchronize did";
    return;
  }
  latency.launch_to_report_ns = report->end_ns - launch_ns;
  latency.fault_to_report_ns = since_marker(trace, report->end_ns);
  if (!latency.fault_to_report_ns) latency.note = trace.watcher_note.view();
}

}  // namespace

bool is_well_formed(const wire::Trace& trace) {
  return trace.magic == wire::kTraceMagic && is_valid(trace.backend) && is_valid(trace.ending) &&
         is_valid(trace.context) && is_valid(trace.data) &&
         std::ranges::all_of(trace.recorded_calls(), [](const wire::Call& call) {
           return is_valid(call.role) && call.begin_ns >= 0 && call.end_ns >= call.begin_ns;
         });
}

void read_trace(const wire::Trace& trace, const Catalogue& catalogue, TrialRecord& trial) {
  trial.backend = trace.backend;
  trial.context = trace.context;
  trial.context_lost = trace.context == ContextState::kLost;
  trial.data = trace.data;
  if (trace.data != DataState::kUnchecked && trace.ending == wire::Ending::kFinished) {
    trial.data_checked = trace.detail.view();
  }
  const auto calls = trace.recorded_calls();
  const auto trigger = std::ranges::find(calls, CallRole::kTrigger, &wire::Call::role);
  for (const wire::Call& call : calls) {
    const std::int64_t origin_ns = (trigger != calls.end() ? *trigger : calls.front()).begin_ns;
    trial.calls.push_back({.call = call.readable_name(),
                           .role = call.role,
                           .line = call.line,
                           .error = error_of(call, catalogue),
                           .count = call.count,
                           .begin_ns = call.begin_ns - origin_ns,
                           .end_ns = call.end_ns - origin_ns});
  }
  if (trigger != calls.end()) read_report(trace, {trigger, calls.end()}, catalogue, trial);
}

}  // namespace gpufault
