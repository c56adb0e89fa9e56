// Rewrites decoded code so that a warp has fewer instructions to run. No result or fault changes.
#pragma once

#include "emulator/ptx/decode/code.h"

namespace gpufault::emulator::ptx {

// Moves the instructions whose results are the same in every block of a launch, such as those that
// read arguments or compute from threadIdx, into Code::invariants. A warp is reused from block to
// block, so it runs them only once. In a short kernel they are half of all instructions.
// It also makes each access to `argument[index]` compute its own address, and recognises a thread's
// index in the grid and its bounds check, with which most kernels start.
void optimise_kernel(Code& kernel);

}  // namespace gpufault::emulator::ptx
