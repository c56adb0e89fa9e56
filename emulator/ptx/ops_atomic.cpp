// atom and red.
#include <algorithm>
#include <atomic>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

// slots: the old value's destination, the address, and the update's two operands.
template <typename T, typename Update>
void update_atomically(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint64_t address = warp.read(instruction.slots[1])[lane] + instruction.immediate;
    if (instruction.space == Space::kGeneric && address - kLocalAperture < kApertureBytes) {
      throw Fault{.kind = FaultKind::kInvalidAddressSpace};
    }
    const T first = from_bits<T>(warp.read(instruction.slots[2])[lane]);
    const T second = from_bits<T>(warp.read(instruction.slots[3])[lane]);
    const std::atomic_ref cell(
        *reinterpret_cast<T*>(warp.locate(instruction.space, address, sizeof(T), lane)));
    T old = cell.load();
    while (!cell.compare_exchange_weak(old, static_cast<T>(Update{}(old, first, second)))) {
    }
    if (!instruction.slots[0].is_constant) warp.write(instruction.slots[0])[lane] = to_bits(old);
  });
}

template <typename Update>
auto updating(Update /*stateless*/) {
  return []<typename T>(T) -> Handler { return update_atomically<T, Update>; };
}

Handler take_operation(Decoding& decoding, Type type) {
  const auto integer = [&](auto update) { return with_integer(type, updating(update)); };
  if (decoding.take("add")) {
    if (!type.is_float())
      return integer([](auto old, auto a, auto) { return to_bits(old) + to_bits(a); });
    return with_float(type, updating([](auto old, auto a, auto) { return old + a; }));
  }
  if (decoding.take("exch")) return integer([](auto, auto a, auto) { return a; });
  if (decoding.take("min")) return integer([](auto old, auto a, auto) { return std::min(old, a); });
  if (decoding.take("max")) return integer([](auto old, auto a, auto) { return std::max(old, a); });
  if (decoding.take("and")) return integer([](auto old, auto a, auto) { return old & a; });
  if (decoding.take("or")) return integer([](auto old, auto a, auto) { return old | a; });
  if (decoding.take("xor")) return integer([](auto old, auto a, auto) { return old ^ a; });
  if (decoding.take("cas"))
    return integer([](auto old, auto a, auto b) { return old == a ? b : old; });
  return nullptr;
}

}  // namespace

bool decode_atomic(Decoding& decoding) {
  const bool returns_old = decoding.name() == "atom";
  if (!returns_old && decoding.name() != "red") return false;
  decoding.take_any({"relaxed", "acquire", "release", "acq_rel"});
  decoding.take_any({"cta", "gpu", "sys"});
  const Type type = decoding.take_type();
  decoding.set_handler(take_operation(decoding, type));

  const std::size_t address = returns_old ? 1 : 0;
  const Slot unused = decoding.constant(0);
  const bool has_second = decoding.operand_count() > address + 2;
  decoding.instruction().slots = {
      returns_old ? decoding.destination(decoding.operand(0)) : unused,
      decoding.address(decoding.operand(address), decoding.take_space()),
      decoding.source(decoding.operand(address + 1), type),
      has_second ? decoding.source(decoding.operand(address + 2), type) : unused,
  };
  return true;
}

}  // namespace gpufault::emulator::ptx
