// The emulator is built for any CPU of its architecture. On x86-64 its busiest handlers are
// compiled a second time for AVX2, and decoding picks the one that this CPU can run.
#pragma once

#include <cstdlib>

#include "emulator/ptx/decode/code.h"
#include "harness/wire/emulator.h"

namespace gpufault::emulator::ptx {

// Tests turn off the optimiser and AVX2 with this, to run the code that they otherwise replace.
inline bool is_kept_plain() {
  static const bool is_set = std::getenv(wire::kPlainVariable) != nullptr;
  return is_set;
}

#ifdef __x86_64__
inline bool uses_avx2() {
  return !is_kept_plain() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

template <Handler kHandler>
[[gnu::target("avx2,fma"), gnu::flatten, gnu::noinline]] void with_avx2(
    Warp& warp, const Instruction& instruction, LaneMask lanes) {
  kHandler(warp, instruction, lanes);
}
#endif

template <Handler kHandler>
Handler for_this_cpu() {
#ifdef __x86_64__
  if (uses_avx2()) return with_avx2<kHandler>;
#endif
  return kHandler;
}

// A shortcut runs an instruction's commonest form, or does nothing and returns false.
using Shortcut = bool (*)(Warp& warp, const Instruction& instruction, LaneMask lanes);

template <Shortcut kShortcut, Handler kGeneral>
void try_first(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (!kShortcut(warp, instruction, lanes)) kGeneral(warp, instruction, lanes);
}

template <Shortcut kShortcut, Handler kGeneral>
Handler for_this_cpu() {
#ifdef __x86_64__
  if (uses_avx2()) return with_avx2<try_first<kShortcut, with_avx2<kGeneral>>>;
#endif
  return try_first<kShortcut, kGeneral>;
}

}  // namespace gpufault::emulator::ptx
