// mov, cvta and isspacep.
#include <functional>

#include "emulator/clock.h"
#include "emulator/ptx/decode/decoding.h"
#include "emulator/ptx/execute/block.h"
#include "emulator/ptx/execute/lanes.h"
#include "emulator/ptx/hardware.h"

namespace gpufault::emulator::ptx {
namespace {

// %clock and %clock64 count cycles, and a cycle takes one nanosecond. A loop that reads a clock is
// probably waiting for time to pass, which other warps and blocks can do at the same time.
template <unsigned kDroppedBits>
void read_clock(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::int64_t cycles = raw_clock_ns();
  apply<>(warp, instruction, lanes, [&] { return cycles >> kDroppedBits; });
  warp.note_poll();
}

template <unsigned kDroppedBits>
void read_global_timer(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::uint64_t time_ns = warp.block().run.hardware.read_global_timer();
  apply<>(warp, instruction, lanes, [&] { return time_ns >> kDroppedBits; });
  warp.note_poll();
}

// operands[0] is the whole and the parts follow it, lowest first. The immediate is a part's width.
void pack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Word mask = (Word{1} << instruction.immediate) - 1;
  for_each_lane(lanes, [&](unsigned lane) {
    Word whole = 0;
    for (unsigned part = instruction.elements; part > 0; --part) {
      whole =
          (whole << instruction.immediate) | (warp.read(instruction.operands[part])[lane] & mask);
    }
    warp.write(instruction.operands[0]).set(lane, whole);
  });
}

void unpack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    Word rest = warp.read(instruction.operands[0])[lane];
    for (unsigned part = 1; part <= instruction.elements; ++part, rest >>= instruction.immediate) {
      warp.write(instruction.operands[part]).set(lane, rest);
    }
  });
}

void decode_parts(Decoding& decoding, Type type, bool packs) {
  const Operand& whole = decoding.operand(packs ? 0 : 1);
  const std::vector<Operand>& parts = decoding.operand(packs ? 1 : 0).items;
  if (parts.size() != 2 && parts.size() != 4) decoding.throw_unsupported();
  Instruction& instruction = decoding.instruction();
  instruction.effect = Effect::kCopy;
  instruction.elements = static_cast<std::uint8_t>(parts.size());
  instruction.immediate = type.bytes * Word{8} / parts.size();
  instruction.operands[0] = packs ? decoding.destination(whole) : decoding.source(whole, type);
  for (std::size_t index = 0; index < parts.size(); ++index) {
    instruction.operands.at(index + 1) =
        packs ? decoding.source(parts[index], type) : decoding.destination(parts[index]);
  }
  decoding.set_handler(packs ? pack : unpack);
}

struct Same {
  template <typename T>
  T operator()(T value) const {
    return value;
  }
};

// Returns null for any name but a clock's.
Handler clock_handler(std::string_view name) {
  if (name == "%clock" || name == "%clock64") return read_clock<0>;
  if (name == "%clock_hi") return read_clock<32>;
  if (name == "%globaltimer" || name == "%globaltimer_lo") return read_global_timer<0>;
  return name == "%globaltimer_hi" ? read_global_timer<32> : nullptr;
}

void decode_mov(Decoding& decoding) {
  const Type type = decoding.take_type();
  const Operand& to = decoding.operand(0);
  const Operand& from = decoding.operand(1);
  if (const Handler clock = clock_handler(from.name)) {
    decoding.set_handler(clock);
    decoding.instruction().operands = {decoding.destination(to)};
  } else if (!from.items.empty() || !to.items.empty()) {
    decode_parts(decoding, type, to.items.empty());
  } else {
    decoding.compute(by_width<Same>(type), {type}, Effect::kCopy);
    decoding.instruction().address_step = AddressStep::kMove;
  }
}

// Shared, local and parameter addresses have 32 bits, even in a 64-bit register.
struct IntoAperture {
  Word operator()(std::uint32_t offset, Word aperture) const { return aperture + offset; }
};

void decode_cvta(Decoding& decoding) {
  const bool to_space = decoding.take("to");
  const Word aperture = aperture_of(decoding.take_space());
  const Type type = decoding.take_type();
  if (aperture == 0) {
    decoding.compute(by_width<Same>(type), {type}, Effect::kCopy);
    return;
  }
  decoding.compute(
      to_space ? vectorised<std::minus<>, Word>() : vectorised<IntoAperture, Word32, Word>(),
      {type}, Effect::kCopy);
  decoding.instruction().operands[2] = decoding.constant(aperture);
}

struct IsInSpace {
  bool operator()(Word address, Space space) const { return space_at(address) == space; }
};

void decode_space_test(Decoding& decoding) {
  const Space space = decoding.take_space();
  // The emulator keeps constants in global memory, so it cannot tell the two spaces apart.
  if (space == Space::kConst) throw Unsupported("__isConstant()");
  decoding.compute(lanewise<IsInSpace, Word, Space>, {kAddressType});
  decoding.instruction().operands[2] = decoding.constant(to_bits(space));
}

}  // namespace

bool decode_move(Decoding& decoding) {
  if (decoding.name() == "mov") {
    decode_mov(decoding);
  } else if (decoding.name() == "cvta") {
    decode_cvta(decoding);
  } else {
    decode_space_test(decoding);
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
