// The things that a stream can do, which are also the nodes that a graph can have.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <variant>

#include "emulator/core/base/hooks.h"
#include "emulator/core/work/copy.h"
#include "emulator/core/work/kernel_work.h"
#include "emulator/core/work/memset.h"
#include "emulator/core/work/stream_memory.h"

namespace gpufault::emulator {

class Context;
struct Event;
struct Recording;

struct EmptyWork {};

// The function is not called once the context is dead.
struct HostWork {
  void (*function)(void*) = nullptr;
  void* argument = nullptr;
};

// A stream callback is called even in a dead context, and is told its error.
struct CallbackWork {
  std::function<void(Status)> function;
};

// In these two, `recording` is null in a graph, and is set each time that the work is queued.
struct EventRecordWork {
  std::shared_ptr<Event> event;
  std::shared_ptr<Recording> recording;
};

struct EventWaitWork {
  std::shared_ptr<Event> event;
  std::shared_ptr<Recording> recording;
};

using Operation = std::variant<EmptyWork, KernelWork, CopyWork, MemsetWork, HostWork, CallbackWork,
                               EventRecordWork, EventWaitWork, AllocationWork, FreeWork>;

struct Work {
  Operation operation;
  std::shared_ptr<const CallSite> origin = ask(&Hooks::call_site);
  // For a graph's node that has been queued: which launch of the graph did that, counting from 1.
  std::uint64_t replay = 0;
  std::shared_ptr<const CallSite> replayed_by;

  // Returns null if the operation is of another kind.
  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&operation);
  }
};

// Does the work on a stream's thread, without the monitor's lock. In a dead context, most kinds of
// work are skipped.
void run(const Work& work, Context& context);

}  // namespace gpufault::emulator
