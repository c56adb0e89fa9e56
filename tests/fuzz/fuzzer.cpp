// libFuzzer's entry point. GPUFAULT_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

namespace {

gpufault::fuzz::Target chosen_target() {
  const char* wanted = std::getenv("GPUFAULT_FUZZ_TARGET");
  for (const auto& [name, target] : gpufault::fuzz::kTargets) {
    if (wanted != nullptr && name == wanted) return target;
  }
  throw std::invalid_argument("GPUFAULT_FUZZ_TARGET names no target");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const gpufault::fuzz::Target target = chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
