#include "emulator/api/devices.h"

#include <driver_types.h>

#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>
#include <vector>

#include "emulator/core/system.h"

namespace gpufault::emulator {

void write_pci_address(char* text, int capacity, int ordinal) {
  if (text == nullptr || capacity <= 0) fail(Status::kInvalidValue);
  const int bus = pci_bus_of(system().device_at(ordinal));
  require(std::snprintf(text, capacity, "0000:%02X:00.0", bus) < capacity,
          "the address needs 13 characters");
}

int can_access_peer(int ordinal, int peer_ordinal) {
  return are_peers(system().device_at(ordinal), system().device_at(peer_ordinal)) ? 1 : 0;
}

unsigned checked_context_flags(unsigned flags, unsigned known) {
  require_value((flags & ~known) == 0, "the flags", flags);
  require(std::popcount(flags & cudaDeviceScheduleMask) <= 1, "give only one scheduling flag");
  return flags;
}

Limit checked_limit(int limit) {
  require(limit >= cudaLimitStackSize && limit <= cudaLimitPersistingL2CacheSize);
  return static_cast<Limit>(limit);
}

unsigned checked_cache_preference(int preference) {
  require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
  return preference;
}

Status synchronize_context(Context& context) {
  system().captures.forbid_waiting_on(context);
  return context.wait_for(context.pending_work());
}

}  // namespace gpufault::emulator
