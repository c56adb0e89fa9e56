// The stream-ordered allocator's pools. Callers must hold the monitor's lock, and the methods throw
// ApiError.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "emulator/core/base/handles.h"
#include "emulator/core/base/stream_progress.h"
#include "emulator/core/memory/device_memory.h"

namespace gpufault::emulator {

class MemoryPools;

// NOLINTNEXTLINE(misc-multiple-inheritance): the second base only lets it point to itself
class MemoryPool : public Resource, public std::enable_shared_from_this<MemoryPool> {
 public:
  static constexpr HandleKind kKind = HandleKind::kMemoryPool;

  // The runtime and driver APIs number these alike.
  enum class Attribute : std::uint8_t {
    kReuseFollowsEvents = 1,
    kReuseIsOpportunistic,
    kReuseAddsDependencies,
    kReleaseThreshold,
    kReservedBytes,
    kReservedPeak,
    kUsedBytes,
    kUsedPeak,
  };
  enum class Access : std::uint8_t { kNone = 0, kRead = 1, kReadWrite = 3 };
  static Access checked_access(int flags) {
    require_value(flags == 0 || flags == 1 || flags == 3, "the flags", flags);
    return static_cast<Access>(flags);
  }

  struct Properties {
    DeviceId device{};
    std::uint64_t max_bytes = 0;  // This is 0 for no limit.
  };

  MemoryPool(MemoryPools& pools, const Properties& properties);
  [[nodiscard]] const Properties& properties() const { return properties_; }

  // Returns memory that the stream's next work may use.
  std::uint64_t allocate(std::uint64_t bytes, const StreamProgress& stream);
  // These take back an allocation that is no longer used, or will not be after that position.
  void free(std::uint64_t address);
  void free(std::uint64_t address, std::shared_ptr<const StreamProgress> stream,
            std::uint64_t position);
  // Unmaps unused memory while the pool would still have `bytes_to_keep`.
  void trim(std::uint64_t bytes_to_keep);
  void trim_to_threshold() { trim(release_threshold_); }

  // `value` points to an int for the three kinds of reuse, and to 64 bits otherwise.
  void set(int attribute, const void* value);
  void get(int attribute, void* value);

  void set_access(DeviceId device, Access access);
  [[nodiscard]] Access access_from(DeviceId device) const;
  [[nodiscard]] bool is_destroyed() const { return is_destroyed_; }
  [[nodiscard]] std::uint64_t reserved_bytes();

 private:
  // A block that the program has freed, but that earlier work may still be using.
  struct FreedBlock {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::uint64_t position = 0;
  };

  // One stream's freed blocks.
  struct Backlog {
    std::shared_ptr<const StreamProgress> stream;
    std::map<std::uint64_t, FreedBlock> blocks;                 // in the order of their freeing
    std::set<std::pair<std::uint64_t, std::uint64_t>> by_size;  // block size, and key in `blocks`
  };

  void on_destroy(Handles& handles) override;
  DeviceMemory::Placement placement();
  std::uint64_t reuse_freed_block(const DeviceMemory::Allocation& wanted,
                                  const StreamProgress& stream);
  std::uint64_t take_new_block(const DeviceMemory::Allocation& wanted);
  void reclaim_finished_blocks();

  MemoryPools& pools_;
  DeviceMemory& memory_;
  Properties properties_;
  bool reuse_follows_events_ = true;
  bool reuse_is_opportunistic_ = true;
  bool reuse_adds_dependencies_ = true;
  bool is_destroyed_ = false;
  std::uint64_t release_threshold_ = 0;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t used_peak_ = 0;
  std::uint64_t reserved_peak_ = 0;
  std::map<DeviceId, Access> peers_;
  std::map<Handle, Backlog> backlogs_;
  std::uint64_t frees_ = 0;
};

// Pools belong to devices, so they and their memory outlive a reset.
class MemoryPools {
 public:
  MemoryPools(DeviceMemory& memory, Handles& handles) : memory_(memory), handles_(handles) {}

  [[nodiscard]] DeviceMemory& memory() const { return memory_; }
  MemoryPool& create(const MemoryPool::Properties& properties);
  void destroy(MemoryPool& pool);

  MemoryPool& default_pool(DeviceId device);
  MemoryPool& current_pool(DeviceId device);
  void set_current_pool(DeviceId device, MemoryPool& pool);

  // Pools give back what exceeds their release thresholds whenever the host has waited.
  void trim_to_thresholds();
  // Allocates any device memory. If the device is full, the pools first give back all that they
  // can.
  ptx::MemoryRegion allocate_or_trim(const DeviceMemory::Placement& placement,
                                     const DeviceMemory::Allocation& wanted);

 private:
  DeviceMemory& memory_;
  Handles& handles_;
  std::vector<std::shared_ptr<MemoryPool>> pools_;  // A destroyed one stays until it is empty.
  std::map<DeviceId, MemoryPool*> defaults_;
  std::map<DeviceId, MemoryPool*> chosen_;
};

}  // namespace gpufault::emulator
