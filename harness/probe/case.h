// The one header that a case includes. A case defines `kCase` and `run`; the probe owns main().
#pragma once

#include "harness/probe/declaration.h"   // IWYU pragma: export
#include "harness/probe/device_array.h"  // IWYU pragma: export
#include "harness/probe/trial.h"         // IWYU pragma: export

// Cases are read by students, and shown on slides, so they go without qualifiers.
using namespace gpufault;         // NOLINT(google-global-names-in-headers)
using namespace gpufault::probe;  // NOLINT(google-global-names-in-headers)

extern const Case kCase;
void run(Trial& trial);

// nvcc 12.0 silently drops each designated initialiser that follows a skipped member, unless it is
// in a template. This makes the braces of `const Case kCase{...};` a template's.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ == 0
template <typename Declaration>
struct Declared {
  static const Declaration kValue;
};
#define kCase                     \
  kCase = Declared<Case>::kValue; \
  template <typename Declaration> \
  constinit const Declaration Declared<Declaration>::kValue
#endif
