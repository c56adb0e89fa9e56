#include "emulator/core/memory/virtual_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <string>

#include "emulator/align.h"
#include "emulator/core/base/not_emulated.h"
#include "emulator/core/memory/pitched.h"

namespace gpufault::emulator {
namespace {

bool is_granular(std::uint64_t number) { return number % VirtualMemory::kGranularity == 0; }

void require_granular_size(std::uint64_t bytes) {
  require(bytes > 0 && is_granular(bytes), "the size must be a multiple of the granularity, 2 MiB");
}

// A graph that still copies to unmapped addresses then harms nothing.
void back_with_scratch(const ptx::MemoryRegion& region) {
  require(mmap(region.data.get(), region.size, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED,
          Status::kOutOfMemory);
}

}  // namespace

PhysicalMemory::PhysicalMemory(DeviceMemory& memory, DeviceId its_device, std::uint64_t size)
    : device(its_device), bytes(size), charged_(memory) {
  require_granular_size(bytes);
  memory.charge(device, bytes);
  file = MemoryFile::create("gpufault-physical-memory", bytes);
  if (!file.is_open()) {
    not_emulated("more physical allocations (cuMemCreate) than the process may have open files",
                 "raise the limit with ulimit -n");
  }
}

std::uint64_t VirtualMemory::reserve(std::uint64_t bytes, std::uint64_t alignment) {
  require_granular_size(bytes);
  require(alignment == 0 || std::has_single_bit(alignment), "the alignment must be a power of two");
  alignment = std::max(alignment, kGranularity);
  const std::uint64_t begin =
      memory_.add_reservation(saturating_sum(bytes, alignment - kGranularity));
  const std::uint64_t address = align_up(begin, alignment);
  reservations_[address] = {bytes};
  return address;
}

void VirtualMemory::free_reservation(std::uint64_t address, std::uint64_t bytes) {
  const auto found = reservations_.find(address);
  require(found != reservations_.end() && found->second.bytes == bytes,
          "the address and the size are not those of a reservation");
  require(find_overlap(mappings_, address, bytes) == nullptr, "part of the range is still mapped");
  reservations_.erase(found);
  memory_.remove_reservation(address);
}

bool VirtualMemory::is_reserved(std::uint64_t address, std::uint64_t bytes) const {
  const auto* entry = find_overlap(reservations_, address);
  return entry != nullptr && bytes <= entry->first + entry->second.bytes - address;
}

void VirtualMemory::map(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset,
                        std::shared_ptr<PhysicalMemory> memory) {
  require(bytes > 0);
  require(is_granular(address) && is_granular(bytes), Status::kNotSupported,
          "the address and the size must be multiples of the granularity, 2 MiB");
  require(offset == 0 && bytes <= memory->bytes, Status::kNotSupported,
          "the offset must be 0, and the size at most the physical memory's");
  require(is_reserved(address, bytes), "the range does not lie within one reservation");
  require(find_overlap(mappings_, address, bytes) == nullptr, Status::kNotSupported,
          "part of the range is mapped already");
  const ptx::MemoryRegion region = memory_.mapping_at(address)->region.part(address, bytes);
  require(memory->file.map(bytes, region.data.get()) != nullptr, Status::kOutOfMemory);
  memory_.place_reservation(address, memory->device);
  if (std::exchange(memory->is_fresh, false)) notify(&Hooks::allocated, region, false);
  // Its earlier mappings can now be written through this one.
  for (const auto& [start, other] : mappings_) {
    if (other.memory == memory) notify(&Hooks::written_unseen, start, other.size());
  }
  mappings_[address] = {
      .region = region, .memory = std::move(memory), .origin = ask(&Hooks::call_site)};
}

std::vector<VirtualMemory::Mapped*> VirtualMemory::whole_mappings(std::uint64_t address,
                                                                  std::uint64_t bytes) {
  require(bytes > 0 && is_granular(address) && is_granular(bytes) && is_reserved(address, bytes),
          "the range must be reserved, and a multiple of the granularity, 2 MiB");
  for (const std::uint64_t edge : {address, address + bytes}) {
    const auto* entry = find_overlap(mappings_, edge);
    require(entry == nullptr || entry->first == edge, "the range covers only part of a mapping");
  }
  std::vector<Mapped*> found;
  for (auto next = mappings_.lower_bound(address);
       next != mappings_.end() && next->first < address + bytes; ++next) {
    found.push_back(&next->second);
  }
  return found;
}

void VirtualMemory::unmap(std::uint64_t address, std::uint64_t bytes,
                          const std::function<void()>& wait_for_all_work) {
  if (whole_mappings(address, bytes).empty()) return;
  wait_for_all_work();
  for (const Mapped* mapped : whole_mappings(address, bytes)) {
    notify(&Hooks::freed, mapped->region.begin, mapped->size());
    back_with_scratch(mapped->region);
    mappings_.erase(std::uint64_t{mapped->region.begin});
  }
  publish_allocations(address);
}

void VirtualMemory::set_access(std::uint64_t address, std::uint64_t bytes,
                               const std::vector<std::pair<DeviceId, Access>>& wanted) {
  const std::vector<Mapped*> range = whole_mappings(address, bytes);
  std::uint64_t mapped_bytes = 0;
  for (const Mapped* mapped : range) {
    mapped_bytes += mapped->size();
    for (const auto& [device, access] : wanted) {
      const DeviceId owner = mapped->memory->device;
      require(access == Access::kNone || device == owner || are_peers(device, owner),
              Status::kInvalidDevice, "the device has no link to the one with the memory");
    }
  }
  require(mapped_bytes == bytes, "part of the range is not mapped");
  for (Mapped* mapped : range) {
    for (const auto& [device, access] : wanted) mapped->access[device] = access;
    std::erase_if(mapped->access, [](const auto& entry) { return entry.second == Access::kNone; });
  }
  publish_allocations(address);
}

// Copies, memsets and checks see each run of accessible mappings as one allocation.
void VirtualMemory::publish_allocations(std::uint64_t address) const {
  const auto& [begin, reservation] = *find_overlap(reservations_, address);
  RangeMap<DeviceMemory::Allocation> runs;
  for (auto next = mappings_.lower_bound(begin);
       next != mappings_.end() && next->first < begin + reservation.bytes; ++next) {
    const auto& [start, mapped] = *next;
    if (mapped.access.empty()) continue;
    if (auto* before = find_overlap(runs, start - 1)) {
      before->second.bytes += mapped.size();
    } else {
      runs[start] = {
          .bytes = mapped.size(), .owner = DeviceMemory::Owner::kVirtual, .origin = mapped.origin};
    }
  }
  memory_.fill_reservation(address, std::move(runs));
}

std::optional<ptx::MemoryRegion> VirtualMemory::region_for(DeviceId device,
                                                           std::uint64_t address) const {
  const auto* entry = find_overlap(mappings_, address);
  if (entry == nullptr || !entry->second.access.contains(device)) return std::nullopt;
  ptx::MemoryRegion region = entry->second.region;
  region.is_read_only = entry->second.access.at(device) == Access::kRead;
  return region;
}

}  // namespace gpufault::emulator
