#include "emulator/checks/unchecked_launches.h"

#include "emulator/checks/finding.h"
#include "emulator/checks/thread_id.h"
#include "emulator/core/system.h"

namespace gpufault::emulator {

void UncheckedLaunches::queued(const StreamPosition& /*position*/, const Task& task) {
  constexpr std::size_t kMostKept = 100;
  const std::shared_ptr<const CallSite>& launch = task.work.origin;
  // A script's author cannot add a check to the library that launches its kernels.
  if (!host_thread().call.is_from_chevrons || !launch || launch->script_line) return;
  const std::scoped_lock held(mutex_);
  if (unchecked_.size() == kMostKept) return;
  Launches& launches = unchecked_[thread_id()];
  if (launches.size() < kMostKept) launches.emplace(launch->stack, launch);
}

void UncheckedLaunches::call_returning(const RunningCall& call) {
  // After a failure, a careful program may well exit before it reaches its check.
  const bool has_failed = call.result != Status::kSuccess && call.result != Status::kNotReady;
  if (!has_failed && call.name != "cudaGetLastError" && call.name != "cudaPeekAtLastError") return;
  const std::scoped_lock held(mutex_);
  unchecked_.erase(thread_id());
}

void UncheckedLaunches::exiting() {
  std::map<std::uint64_t, std::shared_ptr<const CallSite>> in_order;
  {
    const std::scoped_lock held(mutex_);
    for (const auto& [thread, launches] : unchecked_) {
      for (const auto& [stack, launch] : launches) in_order[launch->number] = launch;
    }
    unchecked_.clear();
  }
  for (const auto& [number, launch] : in_order) {
    Finding finding{.kind = Finding::Kind::kUncheckedLaunch,
                    .severity = Finding::Severity::kWarning,
                    .title = "a launch is never checked, so nobody would know if it were refused",
                    .facts = {{.label = "launch", .text = "returns nothing", .call = launch},
                              {.label = "fix", .text = "check cudaGetLastError() after it"}}};
    publish(finding);
  }
}

}  // namespace gpufault::emulator
