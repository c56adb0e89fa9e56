// Translates the runtime's descriptions of copies to the core's. The functions require the
// monitor's lock, and throw ApiError.
#pragma once

#include <driver_types.h>

#include <cstddef>

#include "emulator/core/work/copy.h"

namespace gpufault::emulator {

// Sets the sides that `kind` names.
Copy with_direction(Copy copy, cudaMemcpyKind kind);
Copy linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

// One end of a 2-D copy, whose rows have `width` bytes.
CopyEnd pitched_end(const void* pointer, std::size_t pitch, std::size_t width);

Copy copy_of(const cudaMemcpy3DParms* parameters);

}  // namespace gpufault::emulator
