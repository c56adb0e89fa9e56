#include "emulator/api/call.h"

#include <new>
#include <thread>
#include <utility>

namespace gpufault::emulator {

Status note_status(Status status, const std::string& reason) {
  host_thread().call.result = status;
  // A polling thread may share its CPU with the stream that it is waiting for.
  if (status == Status::kNotReady) std::this_thread::yield();
  if (status == Status::kSuccess || status == Status::kNotReady) return status;
  notify(&Hooks::call_failed, status, reason);
  return status;
}

void fail_if_forced() {
  const Status forced = std::exchange(host_thread().call.forced, Status::kSuccess);
  require(forced == Status::kSuccess, forced, "this failure was injected");
}

Status run_call(Body<> body) {
  if (const Status status = driver_status(); status != Status::kSuccess) {
    return note_status(
        status,
        status == Status::kNotInitialized
            ? "cuInit has not been called, or this process was forked after CUDA had started"
            : "");
  }
  try {
    fail_if_forced();
    require(!host_thread().is_in_callback, Status::kNotPermitted);
    auto entered = monitor().enter();
    const Status status = body();
    entered.unlock();
    return note_status(status);
  } catch (const ApiError& error) {
    return note_status(error.code, error.reason);
  } catch (const ptx::Unsupported& unsupported) {
    not_emulated(unsupported.what(), kUsualWorkaround, unsupported.gap);
  } catch (const std::bad_alloc&) {
    not_emulated("a call for which the host has too little memory",
                 "use less memory, or raise the process's limit");
  }
}

}  // namespace gpufault::emulator
