// This file must include no CUDA header, because the stubs' signatures differ from the real ones.
#include "emulator/api/driver_functions.h"

#include <string_view>

#include "emulator/api/refusal.h"

// The stubs are weak, so the emulator's own definitions override them.
#define DRIVER_SYMBOL(symbol) \
  extern "C" [[gnu::weak]] void symbol() { gpufault::emulator::refuse_entry_point(#symbol); }
#include "generated/driver_symbols.h"

namespace gpufault::emulator {
namespace {

struct Form {
  std::string_view name;
  int since = 0;
  void (*legacy)() = nullptr;
  void (*per_thread)() = nullptr;
};

// Each function's forms are listed from the oldest to the newest.
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the generated file knows the size
constexpr Form kForms[] = {
#include "generated/driver_forms.h"
};

}  // namespace

DriverFunction find_driver_function(const char* name, int version, bool is_per_thread) {
  DriverFunction found;
  for (const Form& form : kForms) {
    if (form.name != name) continue;
    // A call that uses a stream has had a per-thread form only since CUDA 7.0.
    if (is_per_thread && version < 7000 && form.per_thread != form.legacy)
      return {.result = DriverFunction::Result::kVersionTooOld};
    if (form.since <= version) {
      found = {.result = DriverFunction::Result::kFound,
               .address = reinterpret_cast<void*>(is_per_thread ? form.per_thread : form.legacy)};
    } else if (found.address == nullptr) {
      found.result = DriverFunction::Result::kVersionTooOld;
    }
  }
  return found;
}

}  // namespace gpufault::emulator
