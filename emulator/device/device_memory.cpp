#include "emulator/device/device_memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "emulator/align.h"
#include "emulator/device/status.h"

namespace gpufault::emulator {
namespace {

constexpr std::uint64_t kAlignment = 256;
constexpr std::uint64_t kMappingUnit = std::uint64_t{2} << 20U;

void* map_anonymous(std::uint64_t bytes, int protection) {
  void* memory =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(memory != MAP_FAILED, cudaErrorMemoryAllocation);
  return memory;
}

std::optional<std::uint64_t> first_gap(const DeviceMemory::Mapping& mapping, std::uint64_t bytes) {
  std::uint64_t address = mapping.window.begin;
  for (const auto& [begin, allocation] : mapping.allocations) {
    if (begin - address >= bytes) break;
    address = align_up(begin + allocation.bytes, kAlignment);
  }
  return mapping.window.holds(address, bytes) ? std::optional(address) : std::nullopt;
}

ptx::Window part_of(const ptx::Window& whole, std::uint64_t address, std::uint64_t bytes) {
  return {.begin = address, .size = bytes, .data = {whole.data, whole.at(address)}};
}

}  // namespace

ptx::Window DeviceMemory::allocate(DeviceId device, Allocation wanted) {
  require(wanted.bytes <= device_model::kMemoryBytes, cudaErrorMemoryAllocation);
  const auto place = [&](Mapping& mapping, std::uint64_t address) {
    mapping.allocations[address] = wanted;
    return part_of(mapping.window, address, wanted.bytes);
  };
  for (auto& [begin, mapping] : mappings_) {
    if (mapping.device != device || !mapping.takes_more) continue;
    if (const auto gap = first_gap(mapping, wanted.bytes)) return place(mapping, *gap);
  }
  Mapping& fresh = add_mapping(device, align_up(wanted.bytes, kMappingUnit));
  fresh.takes_more = fresh.size() == kMappingUnit;
  return place(fresh, fresh.window.begin);
}

ptx::Window DeviceMemory::add_import(DeviceId device, std::uint64_t mapping_bytes,
                                     std::uint64_t offset, std::uint64_t bytes) {
  require(offset < mapping_bytes && bytes <= mapping_bytes - offset);
  Mapping& fresh = add_mapping(device, mapping_bytes);
  fresh.allocations[fresh.window.begin + offset] = {.bytes = bytes, .owner = Owner::kImport};
  return fresh.window;
}

DeviceMemory::Mapping& DeviceMemory::add_mapping(DeviceId device, std::uint64_t bytes) {
  require(used_bytes(device) + bytes <= device_model::kMemoryBytes, cudaErrorMemoryAllocation);
  const std::shared_ptr<std::byte> storage(
      static_cast<std::byte*>(map_anonymous(bytes, PROT_READ | PROT_WRITE)),
      [bytes](std::byte* memory) { munmap(memory, bytes); });
  const std::uint64_t address = reserve_addresses(bytes);
  return mappings_[address] = {.window = {.begin = address, .size = bytes, .data = storage},
                               .device = device};
}

// The range stays inaccessible to the host for good, so a device address is never a host address.
std::uint64_t DeviceMemory::reserve_addresses(std::uint64_t bytes) {
  const std::uint64_t padded = bytes + kMappingUnit;
  const auto start = reinterpret_cast<std::uint64_t>(map_anonymous(padded, PROT_NONE));
  reservations_[start] = {padded};
  return align_up(start, kMappingUnit);
}

std::uint64_t DeviceMemory::free(std::uint64_t address, std::initializer_list<Owner> owners) {
  const Allocation allocation = allocation_starting_at(address);
  require(std::ranges::count(owners, allocation.owner) > 0);
  auto& [begin, mapping] = *find_overlap(mappings_, address);
  mapping.allocations.erase(address);
  if (mapping.allocations.empty()) mappings_.erase(std::uint64_t{begin});
  return allocation.bytes;
}

void DeviceMemory::free_all(DeviceId device) {
  std::erase_if(mappings_, [&](const auto& entry) { return entry.second.device == device; });
}

DeviceMemory::Allocation DeviceMemory::allocation_starting_at(std::uint64_t address) const {
  const Mapping* mapping = mapping_at(address);
  require(mapping != nullptr && mapping->allocations.contains(address));
  return mapping->allocations.at(address);
}

ptx::Window DeviceMemory::allocated_window(std::uint64_t address, std::uint64_t bytes) const {
  const Mapping* mapping = mapping_at(address);
  require(mapping != nullptr);
  const auto* entry = find_overlap(mapping->allocations, address);
  require(entry != nullptr && bytes <= entry->first + entry->second.bytes - address);
  return part_of(mapping->window, address, bytes);
}

const DeviceMemory::Mapping* DeviceMemory::mapping_at(std::uint64_t address) const {
  const auto* entry = find_overlap(mappings_, address);
  return entry != nullptr ? &entry->second : nullptr;
}

bool DeviceMemory::is_device_address(std::uint64_t address) const {
  return find_overlap(reservations_, address) != nullptr;
}

std::uint64_t DeviceMemory::used_bytes(DeviceId device) const {
  std::uint64_t used = 0;
  for (const auto& [begin, mapping] : mappings_) {
    if (mapping.device == device) used += mapping.size();
  }
  return used;
}

}  // namespace gpufault::emulator
