// mov and cvta.
#include <chrono>
#include <functional>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

using Word = std::uint64_t;

// The device's clocks tick once a nanosecond.
void read_clock(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  Lanes& result = warp.write(instruction.slots[0]);
  for_each_lane(lanes, [&](unsigned lane) { result[lane] = to_bits(now.count()); });
}

struct Pack {
  Word operator()(Word low, Word high, std::uint32_t half_bits) const {
    return (low & ((Word{1} << half_bits) - 1)) | (high << half_bits);
  }
};

void unpack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const Word whole = warp.read(instruction.slots[2])[lane];
    warp.write(instruction.slots[0])[lane] = whole;
    warp.write(instruction.slots[1])[lane] = whole >> instruction.immediate;
  });
}

void decode_mov(Decoding& decoding) {
  const Type type = decoding.take_type();
  const Operand& to = decoding.operand(0);
  const Operand& from = decoding.operand(1);
  const Word half_bits = type.bytes * Word{4};
  auto& slots = decoding.instruction().slots;
  if (from.name == "%globaltimer" || from.name == "%clock64" || from.name == "%clock") {
    decoding.set_handler(read_clock);
    slots = {decoding.destination(to)};
  } else if (from.items.size() == 2) {
    decoding.set_handler(lanewise<Pack, Word, Word, std::uint32_t>);
    slots = {decoding.destination(to), decoding.source(from.items[0], type),
             decoding.source(from.items[1], type), decoding.constant(half_bits)};
  } else if (to.items.size() == 2) {
    decoding.set_handler(unpack);
    slots = {decoding.destination(to.items[0]), decoding.destination(to.items[1]),
             decoding.source(from, type)};
    decoding.instruction().immediate = half_bits;
  } else {
    decoding.compute(lanewise<std::identity, Word>, {type});
  }
}

// Offsets in shared and local memory have 32 bits, whatever the width of their register.
struct IntoAperture {
  Word operator()(std::uint32_t offset, Word aperture) const { return aperture + offset; }
};

void decode_cvta(Decoding& decoding) {
  const bool to_space = decoding.take("to");
  const Space space = decoding.take_space();
  const Type type = decoding.take_type();
  if (space == Space::kGlobal || space == Space::kConst) {
    decoding.compute(lanewise<std::identity, Word>, {type});
    return;
  }
  if (space != Space::kShared && space != Space::kLocal) decoding.refuse();
  decoding.compute(
      to_space ? lanewise<std::minus<>, Word, Word> : lanewise<IntoAperture, std::uint32_t, Word>,
      {type});
  decoding.instruction().slots[2] =
      decoding.constant(space == Space::kShared ? kSharedAperture : kLocalAperture);
}

}  // namespace

bool decode_move(Decoding& decoding) {
  if (decoding.name() == "mov") {
    decode_mov(decoding);
  } else if (decoding.name() == "cvta") {
    decode_cvta(decoding);
  } else {
    return false;
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
