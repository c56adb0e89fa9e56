// Virtual memory management, in which a program reserves addresses, creates physical memory, and
// maps one onto the other. None of it belongs to a context. Callers must hold the monitor's lock,
// and the methods throw ApiError.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "emulator/core/base/handles.h"
#include "emulator/core/memory/device_memory.h"
#include "emulator/core/memory/memory_pool.h"

namespace gpufault::emulator {

// The memory is a file, so that it can be mapped at several addresses. It lasts until its handle is
// released and its last mapping is gone.
class PhysicalMemory : public Resource {
 public:
  static constexpr HandleKind kKind = HandleKind::kPhysicalMemory;

  PhysicalMemory(DeviceMemory& memory, DeviceId its_device, std::uint64_t size);
  ~PhysicalMemory() override { charged_.refund(device, bytes); }

  DeviceId device{};
  std::uint64_t bytes = 0;
  MemoryFile file;
  bool is_fresh = true;  // It has never been mapped, so it holds nothing yet.

 private:
  DeviceMemory& charged_;
};

class VirtualMemory {
 public:
  using Access = MemoryPool::Access;
  static constexpr std::uint64_t kGranularity = AddressSpace::kUnit;

  explicit VirtualMemory(DeviceMemory& memory) : memory_(memory) {}

  std::uint64_t reserve(std::uint64_t bytes, std::uint64_t alignment);
  void free_reservation(std::uint64_t address, std::uint64_t bytes);

  // No device can reach a new mapping until it is given access.
  void map(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset,
           std::shared_ptr<PhysicalMemory> memory);
  // These two take a range of whole mappings. The first waits for all work, unless there is none.
  void unmap(std::uint64_t address, std::uint64_t bytes,
             const std::function<void()>& wait_for_all_work);
  void set_access(std::uint64_t address, std::uint64_t bytes,
                  const std::vector<std::pair<DeviceId, Access>>& wanted);

  // Returns the mapping around the address if that device's kernels can reach it.
  [[nodiscard]] std::optional<ptx::MemoryRegion> region_for(DeviceId device,
                                                            std::uint64_t address) const;

 private:
  struct Reservation {
    std::uint64_t bytes = 0;
    [[nodiscard]] std::uint64_t size() const { return bytes; }
  };

  struct Mapped {
    ptx::MemoryRegion region;
    std::shared_ptr<PhysicalMemory> memory;
    std::shared_ptr<const CallSite> origin;
    std::map<DeviceId, Access> access;

    [[nodiscard]] std::uint64_t size() const { return region.size; }
  };

  [[nodiscard]] bool is_reserved(std::uint64_t address, std::uint64_t bytes) const;
  // Returns the mappings in the range, and throws if it cuts through one.
  std::vector<Mapped*> whole_mappings(std::uint64_t address, std::uint64_t bytes);
  void publish_allocations(std::uint64_t address) const;

  DeviceMemory& memory_;
  RangeMap<Reservation> reservations_;
  RangeMap<Mapped> mappings_;
};

}  // namespace gpufault::emulator
