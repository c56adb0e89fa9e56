// What both APIs say of devices and accept for contexts. The functions require the monitor's lock,
// and throw ApiError.
#pragma once

#include "emulator/core/work/context.h"

namespace gpufault::emulator {

void write_pci_address(char* text, int capacity, int ordinal);

int can_access_peer(int ordinal, int peer_ordinal);

inline constexpr unsigned kAllContextFlags = 0xff;
inline constexpr unsigned kMapHostFlag = 0x08;
// A host thread always sleeps while it waits, whatever the scheduling flags say.
unsigned checked_context_flags(unsigned flags, unsigned known);
Limit checked_limit(int limit);
unsigned checked_cache_preference(int preference);

Status synchronize_context(Context& context);

}  // namespace gpufault::emulator
