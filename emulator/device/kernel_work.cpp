#include "emulator/device/kernel_work.h"

#include <utility>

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
    if (mapping == nullptr || mapping->device != context_.device()) return std::nullopt;
    return mapping->window;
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
  return {.run = [launch = std::move(launch)](Context& context) { run_kernel(launch, context); }};
}

}  // namespace gpufault::emulator
