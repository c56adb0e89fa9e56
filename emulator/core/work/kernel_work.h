#pragma once

#include <memory>

#include "emulator/core/base/hooks.h"
#include "emulator/ptx/launch.h"

namespace gpufault::emulator {

class Context;

struct KernelWork {
  Context* context = nullptr;  // In a graph, this may differ from the context of the stream.
  ptx::Launch launch;
  const void* function = nullptr;  // as the program named the kernel
  ptx::Extent cluster{};           // all zeros if the launch gives no size
  int priority = 0;
};

// Runs the work's kernel without the monitor's lock, and kills its context if it faults.
void run_kernel(const Work& work);

}  // namespace gpufault::emulator
