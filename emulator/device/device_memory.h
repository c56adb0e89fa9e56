// The devices' memory, laid out as hardware does it: allocations share 2 MiB mappings, and a
// kernel faults only outside a mapping. So a small overrun is silent, and lands in a neighbour.
#pragma once

#include <cstdint>
#include <optional>

#include "emulator/device/machine.h"
#include "emulator/device/range_map.h"
#include "emulator/ptx/hardware.h"

namespace gpufault::emulator {

class DeviceMemory {
 public:
  struct Allocation {
    std::uint64_t bytes = 0;
    bool is_freeable = true;  // false for a module's variables

    [[nodiscard]] std::uint64_t size() const { return bytes; }
  };

  struct Mapping {
    ptx::Window window;
    DeviceId device{};
    RangeMap<Allocation> allocations;

    [[nodiscard]] std::uint64_t size() const { return window.size; }
  };

  // These throw Refusal.
  ptx::Window allocate(DeviceId device, Allocation wanted);
  void free(std::uint64_t address);
  // For a copy, which unlike a kernel must stay within one allocation.
  [[nodiscard]] ptx::Window allocated_window(std::uint64_t address, std::uint64_t bytes) const;

  [[nodiscard]] const Mapping* mapping_at(std::uint64_t address) const;
  // True also where the memory has been freed since.
  [[nodiscard]] bool is_device_address(std::uint64_t address) const;
  [[nodiscard]] std::uint64_t used_bytes(DeviceId device) const;

 private:
  struct Reservation {
    std::uint64_t bytes = 0;
    [[nodiscard]] std::uint64_t size() const { return bytes; }
  };

  Mapping& add_mapping(DeviceId device, std::uint64_t bytes);
  std::uint64_t reserve_addresses(std::uint64_t bytes);

  RangeMap<Mapping> mappings_;
  RangeMap<Reservation> reservations_;
};

}  // namespace gpufault::emulator
