#include "emulator/device/status.h"

namespace gpufault::emulator {

void refuse_call(cudaError_t code, const char* reason) {
  throw Refusal{.code = code, .reason = reason};
}

}  // namespace gpufault::emulator
