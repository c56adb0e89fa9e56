#include "emulator/checks/call_log.h"

#include <unistd.h>

#include <utility>

#include "emulator/checks/error_names.h"
#include "emulator/checks/finding.h"
#include "emulator/checks/kernel_name.h"
#include "emulator/checks/thread_id.h"
#include "emulator/core/system.h"
#include "harness/wire/calls_json.h"

namespace gpufault::emulator {
namespace {

const char* word_for(const Work& work) {
  if (work.as<KernelWork>() != nullptr) return "kernel";
  if (work.as<CopyWork>() != nullptr) return "copy";
  if (work.as<MemsetWork>() != nullptr) return "memset";
  if (work.as<EventRecordWork>() != nullptr) return "record";
  if (work.as<EventWaitWork>() != nullptr) return "wait";
  if (work.as<AllocationWork>() != nullptr) return "allocate";
  if (work.as<FreeWork>() != nullptr) return "free";
  return work.as<EmptyWork>() != nullptr ? "marker" : "callback";
}

// Objects are loaded at other addresses in each run, so this goes by the offsets within them.
std::string hash_of(const wire::Fact& place) {
  std::string text;
  for (const auto& [object, offset] : place.frames) text += object + std::to_string(offset);
  for (const auto& [file, line] : place.lines) text += file + std::to_string(line);
  return std::to_string(std::hash<std::string>{}(text));
}

}  // namespace

CallLog::CallLog(const char* request)
    : CallLog(nlohmann::json::parse(request).get<wire::CallRequest>()) {}

CallLog::CallLog(const wire::CallRequest& request)
    : injector_(request.injections), wants_every_stack_(request.wants_every_stack) {}

// Sets the call's place too, if the stack is new.
void CallLog::identify_stack(wire::LoggedCall& call) {
  const std::shared_ptr<const CallSite> site = current_call();
  std::vector<std::uintptr_t> key = site->stack;
  key.push_back(std::hash<std::string>{}(call.name));
  if (site->script_line)
    key.push_back(std::hash<std::string>{}(site->script_line->file) + site->script_line->line);
  {
    const std::scoped_lock held(mutex_);
    if (const auto known = stacks_.find(key); known != stacks_.end()) {
      call.stack = known->second;
      return;
    }
    if (stacks_.size() >= wire::kMostStacks) return;
  }
  // This takes the loader's lock, which a library's constructor may hold while it calls CUDA.
  call.place = to_record({.label = call.name, .call = site});
  call.stack = hash_of(call.place);
  const std::scoped_lock held(mutex_);
  stacks_.emplace(std::move(key), call.stack);
}

Status CallLog::call_starting(const RunningCall& call) {
  if (call.name.starts_with("__")) return Status::kSuccess;  // nvcc's, and not the program's
  wire::LoggedCall logged{.process = getpid(),
                          .thread = thread_id(),
                          .number = call.number,
                          .name = std::string(call.name),
                          .is_launch = call.is_launch()};
  std::unique_lock held(mutex_);
  logged.ordinal = ++counts_[logged.name];
  const std::uint64_t ordinal_of_name = logged.ordinal;
  if (logged.is_launch) logged.ordinal = ++counts_[std::string(wire::kLaunchTarget)];
  // Unwinding the stack is slow, and PyTorch makes millions of calls.
  if (calls_left_ == 0 && has_told_of_limit_ && !wants_every_stack_ &&
      !injector_.may_strike(logged, ordinal_of_name))
    return Status::kSuccess;
  held.unlock();
  identify_stack(logged);
  held.lock();
  const Status forced = injector_.strike(logged, ordinal_of_name);
  if (logged.injection != 0) calls_left_ = wire::kMostCalls;
  logged.is_beyond_limit = calls_left_ == 0;
  if (!logged.is_beyond_limit || !std::exchange(has_told_of_limit_, true) ||
      (wants_every_stack_ && !logged.place.label.empty()))
    running_[logged.thread] = std::move(logged);
  held.unlock();
  if (wire::kills_context(static_cast<int>(forced))) kill_contexts(forced);
  return forced;
}

void CallLog::call_returning(const RunningCall& call) {
  const std::scoped_lock held(mutex_);
  auto running = running_.extract(thread_id());
  if (running.empty()) return;
  wire::LoggedCall& logged = running.mapped();
  // A loop that polls would crowd out everything else.
  if (call.result != Status::kNotReady) {
    polling_.erase(logged.stack);
  } else if (!polling_.insert(logged.stack).second && logged.injection == 0 &&
             !logged.is_beyond_limit) {
    return;
  }
  if (calls_left_ > 0) --calls_left_;
  logged.code = static_cast<int>(call.result);
  if (logged.code != 0) {
    const auto drivers = call.is_to_driver() ? look_up_in_driver(logged.code) : std::nullopt;
    logged.error = drivers.value_or(look_up(logged.code)).name;
  }
  shared_log().append(
      std::string(wire::kCallLinePrefix) +
      nlohmann::json(logged).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

CallLog::KnownStream& CallLog::stream_of(const Stream& stream) {
  KnownStream& known = streams_[stream.handle()];
  if (!known.name.empty()) return known;
  if (stream.is_legacy()) {
    const int ordinal = system().ordinal_of(stream.context().device());
    known.name = ordinal == 0 ? "default" : "default " + std::to_string(ordinal);
  } else {
    known.name = "stream " + std::to_string(++created_streams_);
  }
  return known;
}

void CallLog::add_calls_at(const std::vector<StreamPosition>& positions,
                           std::vector<std::uint64_t>& calls) {
  for (const auto& [stream, position] : positions) {
    const auto known = stream ? streams_.find(stream->handle()) : streams_.end();
    if (known == streams_.end()) continue;
    const auto call = known->second.calls.lower_bound(position);
    if (position > 0 && call != known->second.calls.end() &&
        std::ranges::count(calls, call->second) == 0)
      calls.push_back(call->second);
  }
}

void CallLog::queued(const StreamPosition& position, const Task& task) {
  const std::scoped_lock held(mutex_);
  const auto running = running_.find(thread_id());
  if (running == running_.end()) return;
  wire::LoggedCall& logged = running->second;
  add_calls_at(task.after, logged.follows);
  KnownStream& stream = stream_of(*position.stream);
  // A call may queue several tasks, as a graph's launch does. Only its last is kept.
  if (!logged.work.empty()) stream.calls.erase(position.position - 1);
  stream.calls[position.position] = logged.number;
  logged.stream = stream.name;
  logged.work = logged.name.ends_with("GraphLaunch") ? "graph" : word_for(task.work);
  if (logged.work == "kernel")
    logged.kernel = ReadableName(task.work.as<KernelWork>()->launch.kernel->name).function;
}

void CallLog::host_waited(const std::vector<StreamPosition>& positions) {
  const std::scoped_lock held(mutex_);
  const auto running = running_.find(thread_id());
  if (running == running_.end()) return;
  wire::LoggedCall& logged = running->second;
  logged.host_waited = true;
  add_calls_at(positions, logged.awaits);
  // A wait for a stream lists that stream first.
  if (logged.name.find("Stream") != std::string::npos && !positions.empty() &&
      positions.front().stream)
    logged.stream = stream_of(*positions.front().stream).name;
}

std::optional<ptx::FaultKind> CallLog::fault_to_inject(const Work& work) {
  const std::scoped_lock held(mutex_);
  return work.origin ? injector_.fault_of(work.origin->number) : std::nullopt;
}

}  // namespace gpufault::emulator
