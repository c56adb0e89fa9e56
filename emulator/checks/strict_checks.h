#pragma once

#include "emulator/checks/uninitialized/short_grid_check.h"
#include "emulator/core/base/hooks.h"

namespace gpufault::emulator {

// What --strict looks for, apart from missing waits: overruns, races within a kernel, uninitialized
// memory and leaks.
class StrictChecks : public Hooks {
 public:
  // With these gaps, an overrun of one array misses the next.
  std::uint64_t allocation_red_zone_bytes() override { return std::uint64_t{16} * 1024; }
  std::uint64_t shared_red_zone_bytes() override { return 1024; }

  std::unique_ptr<KernelWatch> watch_kernel(const Work& work) override;
  void started(const StreamPosition& position, const Task& task) override;
  void allocated(const ptx::MemoryRegion& memory, bool is_managed) override {
    shadow_.allocated(memory, is_managed);
  }
  void freed(std::uint64_t address, std::uint64_t bytes) override {
    shadow_.forget(address, bytes);
  }
  void written_unseen(std::uint64_t address, std::uint64_t bytes) override {
    shadow_.forget(address, bytes);
  }
  void exiting() override;

 private:
  GlobalShadow shadow_;
  ShortGridCheck short_grids_;
};

}  // namespace gpufault::emulator
