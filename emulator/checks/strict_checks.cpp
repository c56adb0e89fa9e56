#include "emulator/checks/strict_checks.h"

#include "emulator/checks/kernel_checks.h"
#include "emulator/checks/leak_check.h"
#include "emulator/core/work/context.h"

namespace gpufault::emulator {

namespace {

class StrictWatch : public CheckedKernel {
 public:
  StrictWatch(const Work& work, GlobalShadow& shadow) : CheckedKernel(work), shadow_(shadow) {}

  // The kernel's later stores are not followed, so any byte may have been written.
  void free_observers() override {
    CheckedKernel::free_observers();
    shadow_.with_bytes([](ShadowMemory& bytes) { bytes = {}; });
  }

 private:
  GlobalShadow& shadow_;
};

}  // namespace

std::unique_ptr<KernelWatch> StrictChecks::watch_kernel(const Work& work) {
  auto kernel = std::make_unique<StrictWatch>(work, shadow_);
  kernel->checks.push_back(check_overruns(kernel->findings));
  kernel->checks.push_back(check_races(kernel->findings));
  kernel->checks.push_back(check_uninitialized_values(kernel->findings, shadow_));
  return kernel;
}

void StrictChecks::started(const StreamPosition& position, const Task& task) {
  if (position.stream->context().error() != Status::kSuccess) return;
  short_grids_.follow(task.work, shadow_);
  shadow_.follow(task.work);
}

void StrictChecks::exiting() { report_leaks(); }

}  // namespace gpufault::emulator
