// bra, call, ret, exit, trap and barriers.
#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

void trap(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  throw Fault{.kind = FaultKind::kTrap};
}

// __syncwarp. A lane must name itself in its own mask.
void synchronize_warp(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  LaneMask named = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const auto mask = static_cast<LaneMask>(warp.read(instruction.slots[0])[lane]);
    if ((mask >> lane & 1U) == 0) throw Fault{.kind = FaultKind::kIllegalInstruction};
    named |= mask;
  });
  if ((named & warp.live_lanes() & ~lanes) != 0) {
    throw Unsupported("__syncwarp between lanes on different paths");
  }
}

// The parameters of the list at operand `next`, if one stands there.
std::vector<Parameter> take_parameters(const Decoding& decoding, std::size_t& next) {
  std::vector<Parameter> parameters;
  if (next >= decoding.operand_count() || decoding.operand(next).kind != Operand::Kind::kList) {
    return parameters;
  }
  for (const Operand& item : decoding.operand(next++).items) {
    const Symbol symbol = decoding.symbol(item, Symbol::Kind::kFrame);
    parameters.push_back({.offset = static_cast<std::uint32_t>(symbol.value),
                          .bytes = static_cast<std::uint32_t>(symbol.bytes)});
  }
  return parameters;
}

// call (results), function, (arguments), where either list may be left out.
void decode_call(Decoding& decoding) {
  Instruction& instruction = decoding.instruction();
  std::size_t next = 0;
  CallArguments call;
  call.results = take_parameters(decoding, next);
  instruction.slots[0] = decoding.source(decoding.operand(next++), kAddressType);
  call.arguments = take_parameters(decoding, next);
  instruction.flow = Flow::kCall;
  instruction.immediate = decoding.code().calls.size();
  decoding.code().calls.push_back(std::move(call));
}

// Only __syncthreads: barrier 0, for the whole block.
void decode_barrier(Decoding& decoding) {
  decoding.take("cta");
  decoding.take("aligned");
  const Operand& barrier = decoding.operand(0);
  if (!decoding.take("sync") || decoding.operand_count() != 1 ||
      barrier.kind != Operand::Kind::kInteger || barrier.bits != 0) {
    decoding.refuse();
  }
  decoding.instruction().flow = Flow::kBarrier;
}

}  // namespace

bool decode_control(Decoding& decoding) {
  const std::string_view name = decoding.name();
  Instruction& instruction = decoding.instruction();
  if (name == "bra") {
    instruction.flow = Flow::kBranch;
    instruction.immediate = decoding.symbol(decoding.operand(0), Symbol::Kind::kLabel).value;
  } else if (name == "call") {
    decode_call(decoding);
  } else if (name == "ret") {
    instruction.flow = Flow::kReturn;
  } else if (name == "exit") {
    instruction.flow = Flow::kExit;
  } else if (name == "bar" && decoding.take("warp") && decoding.take("sync")) {
    decoding.set_handler(synchronize_warp);
    instruction.slots[0] = decoding.source(decoding.operand(0), kWordType);
  } else if (name == "bar" || name == "barrier") {
    decode_barrier(decoding);
  } else if (name == "trap") {
    decoding.set_handler(trap);
  } else {
    return false;
  }
  decoding.take("uni");  // a promise that the lanes agree, which we do not need
  return true;
}

}  // namespace gpufault::emulator::ptx
