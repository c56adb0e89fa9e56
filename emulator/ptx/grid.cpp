#include "emulator/ptx/grid.h"

#include "emulator/align.h"
#include "emulator/ptx/warp.h"

namespace gpufault::emulator::ptx {
namespace {

// Hardware hands out shared memory in units, and checks accesses only against the total.
constexpr std::uint64_t kSharedUnit = 256;

// Each round runs every warp to its end or to the barrier, which then opens. Threads that have
// exited count as arrived.
void run_block(std::vector<Warp>& warps) {
  for (Warp& warp : warps) warp.start();
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (Warp& warp : warps) waiting = warp.run_to_barrier() || waiting;
  }
}

}  // namespace

void run_grid(const Launch& launch, Hardware& hardware) {
  const std::uint64_t shared_bytes =
      launch.program->dynamic_shared_offset() + launch.dynamic_shared_bytes;
  Block block{.launch = launch,
              .hardware = hardware,
              .arguments = launch.arguments,
              .shared = std::vector<std::byte>(align_up(shared_bytes, kSharedUnit))};
  std::vector<Warp> warps;
  for (std::uint32_t first = 0; first < volume(launch.block); first += kWarpSize) {
    warps.emplace_back(block, first);
  }
  auto& [x, y, z] = block.index;
  for (z = 0; z < launch.grid[2]; ++z) {
    for (y = 0; y < launch.grid[1]; ++y) {
      for (x = 0; x < launch.grid[0]; ++x) {
        if (hardware.is_context_gone()) throw Abandoned{};
        run_block(warps);
      }
    }
  }
}

}  // namespace gpufault::emulator::ptx
