#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace gpufault::emulator {

// Ends the program where going on would need a guess. The status is the one that the loader gives
// for a missing entry point, which is the same kind of gap.
[[noreturn]] inline void not_emulated(const std::string& what) {
  constexpr int kMissingSymbolStatus = 127;
  std::fflush(stdout);
  std::fprintf(stderr, "gpufault emulator: not emulated: %s\n", what.c_str());
  std::_Exit(kMissingSymbolStatus);
}

}  // namespace gpufault::emulator
