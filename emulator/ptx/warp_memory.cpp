// From an address in some state space to host memory, or to a fault.
#include "emulator/ptx/warp.h"

namespace gpufault::emulator::ptx {
namespace {

std::byte* within(std::vector<std::byte>& memory, std::uint64_t address, std::uint64_t bytes) {
  const std::uint64_t offset = address % kApertureBytes;
  if (offset + bytes > memory.size()) throw Fault{.kind = FaultKind::kIllegalAddress};
  return memory.data() + offset;
}

}  // namespace

std::byte* Warp::locate(Space space, std::uint64_t address, std::uint64_t bytes, unsigned lane) {
  if ((address & (bytes - 1)) != 0) throw Fault{.kind = FaultKind::kMisalignedAddress};
  if (space == Space::kGeneric) {
    if (address - kSharedAperture < kApertureBytes) space = Space::kShared;
    if (address - kLocalAperture < kApertureBytes) space = Space::kLocal;
  }
  switch (space) {
    case Space::kShared:
      return within(block_->shared, address, bytes);
    case Space::kLocal:
      return within(stacks_[lane], address, bytes);
    case Space::kParam:
      return within(block_->arguments, address, bytes);
    default:
      return locate_global(address, bytes);
  }
}

std::byte* Warp::locate_global(std::uint64_t address, std::uint64_t bytes) {
  for (const Window& window : block_->recent_windows) {
    if (window.holds(address, bytes)) return window.at(address);
  }
  const std::optional<Window> found = block_->hardware.window_at(address);
  if (!found || !found->holds(address, bytes)) throw Fault{.kind = FaultKind::kIllegalAddress};
  block_->recent_windows[block_->oldest_window++ % block_->recent_windows.size()] = *found;
  return found->at(address);
}

}  // namespace gpufault::emulator::ptx
