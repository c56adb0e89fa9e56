#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/ptx/hardware.h"
#include "emulator/ptx/program.h"

namespace gpufault::emulator::ptx {

using Extent = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Extent& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

struct Launch {
  std::shared_ptr<const Program> program;
  Kernel kernel;
  Extent grid{};
  Extent block{};
  std::uint64_t dynamic_shared_bytes = 0;
  std::uint64_t stack_limit = 0;
  std::vector<std::byte> arguments;
};

// Runs the blocks one after another. Throws Fault, Abandoned or Unsupported.
void run_grid(const Launch& launch, Hardware& hardware);

}  // namespace gpufault::emulator::ptx
