#include "emulator/device/kernel_work.h"

#include <thread>
#include <utility>

#include "emulator/device/status.h"
#include "emulator/device/system.h"
#include "emulator/not_emulated.h"

namespace gpufault::emulator {
namespace {

cudaError_t code_of(ptx::FaultKind kind) {
  switch (kind) {
    case ptx::FaultKind::kIllegalAddress:
      return cudaErrorIllegalAddress;
    case ptx::FaultKind::kMisalignedAddress:
      return cudaErrorMisalignedAddress;
    case ptx::FaultKind::kInvalidAddressSpace:
      return cudaErrorInvalidAddressSpace;
    case ptx::FaultKind::kIllegalInstruction:
      return cudaErrorIllegalInstruction;
    case ptx::FaultKind::kInvalidPc:
      return cudaErrorInvalidPc;
    case ptx::FaultKind::kStackOverflow:
      return cudaErrorHardwareStackError;
    case ptx::FaultKind::kAssert:
      return cudaErrorAssert;
    case ptx::FaultKind::kTrap:
      break;
  }
  return cudaErrorLaunchFailure;
}

// The machine as one context's kernels see it.
class ContextView : public ptx::Hardware {
 public:
  explicit ContextView(Context& context) : context_(context) {}

  std::optional<ptx::Window> window_at(std::uint64_t address) override {
    const auto entered = monitor().enter();
    if (const ptx::Window* pinned = system().pinned_memory.window_at(address)) return *pinned;
    const DeviceMemory::Mapping* mapping = system().device_memory.mapping_at(address);
    const bool is_reachable =
        mapping != nullptr &&
        (mapping->device == context_.device() || context_.settings.peers.contains(mapping->device));
    return is_reachable ? std::optional(mapping->window) : std::nullopt;
  }

  std::uint64_t allocate_on_heap(std::uint64_t bytes) override {
    const auto entered = monitor().enter();
    ContextSettings& settings = context_.settings;
    settings.heap_used = settings.heap_used.value_or(0);
    if (bytes == 0 || bytes > settings.heap_limit - *settings.heap_used) return 0;
    try {
      const ptx::Window block = system().device_memory.allocate(
          context_.device(), {.bytes = bytes, .owner = DeviceMemory::Owner::kHeap});
      *settings.heap_used += bytes;
      return block.begin;
    } catch (const Refusal&) {
      return 0;
    }
  }

  void free_on_heap(std::uint64_t address) override {
    const auto entered = monitor().enter();
    try {
      const std::uint64_t bytes =
          system().device_memory.free(address, {DeviceMemory::Owner::kHeap});
      context_.settings.heap_used = context_.settings.heap_used.value_or(bytes) - bytes;
    } catch (const Refusal&) {
      throw ptx::Unsupported("a kernel's free() of memory that malloc() did not give");
    }
  }

  void print_assertion(const std::string& line) override {
    const auto entered = monitor().enter();
    context_.buffer_assertion(line);
  }

  bool is_context_gone() override { return context_.error() != cudaSuccess; }

 private:
  Context& context_;
};

void run_kernel(const ptx::Launch& launch, Context& context) {
  ContextView view(context);
  try {
    ptx::run_grid(launch, view);
  } catch (const ptx::Fault& fault) {
    // A busy wait, since a sleep would add the timer's slack to a delay that is meant to be exact.
    const auto report_time = fault.time + system().machine.report_delay;
    while (std::chrono::steady_clock::now() < report_time) std::this_thread::yield();
    const auto entered = monitor().enter();
    context.kill(code_of(fault.kind));
  } catch (const ptx::Abandoned&) {
    return;  // whatever ended the context has said why
  } catch (const ptx::Unsupported& gap) {
    not_emulated(gap.what());
  }
}

}  // namespace

Work kernel_work(ptx::Launch launch) {
  return {.kind = Work::Kind::kKernel,
          .run = [launch = std::move(launch)](Context& context) { run_kernel(launch, context); }};
}

}  // namespace gpufault::emulator
