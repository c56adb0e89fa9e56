// Every function of the real runtime that the emulator lacks says so when it is called. These
// definitions are weak, so the emulator's own win. No CUDA header may declare them here.
#include "emulator/not_emulated.h"

#define ENTRY_POINT(name)                    \
  extern "C" [[gnu::weak]] void name() {     \
    const gpufault::emulator::ApiCall call;  \
    gpufault::emulator::not_emulated(#name); \
  }

#include "generated/entry_points.h"
