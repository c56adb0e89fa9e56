#include "emulator/core/work/work.h"

#include "emulator/core/base/host_thread.h"
#include "emulator/core/work/context.h"
#include "emulator/core/work/event.h"
#include "emulator/core/work/process.h"

namespace gpufault::emulator {
namespace {

template <typename Call>
void call_back(const Call& call) {
  host_thread().is_in_callback = true;
  call();
  host_thread().is_in_callback = false;
}

struct WorkRunner {
  const Work& work;
  Context& context;

  void operator()(const EmptyWork& /*nothing*/) const {}
  void operator()(const KernelWork& /*kernel*/) const { run_kernel(work); }
  void operator()(const AllocationWork& /*allocation*/) const {}
  void operator()(const FreeWork& free) const { free.run(context.process.device_memory); }
  void operator()(const EventRecordWork& record) const { record.recording->complete(); }
  void operator()(const EventWaitWork& wait) const { wait.recording->wait_for_other_process(); }
  void operator()(const HostWork& host) const {
    call_back([&] { host.function(host.argument); });
  }
  void operator()(const CallbackWork& callback) const {
    call_back([&] { callback.function(context.error()); });
  }
  template <typename MemoryWork>
  void operator()(const MemoryWork& memory) const {
    memory.run();
  }
};

}  // namespace

void run(const Work& work, Context& context) {
  // An event is still completed, because another process may be waiting for it.
  const bool outlives_fault =
      work.as<CallbackWork>() != nullptr || work.as<EventRecordWork>() != nullptr;
  if (outlives_fault || context.error() == Status::kSuccess) {
    std::visit(WorkRunner{.work = work, .context = context}, work.operation);
  }
}

}  // namespace gpufault::emulator
