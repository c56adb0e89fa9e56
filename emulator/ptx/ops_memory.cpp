// ld, st and fences. Accesses are atomic, since the host and other streams share this memory.
#include <atomic>
#include <span>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

// slots[0] is the address, and the elements follow it. A vector must be aligned as a whole.
template <typename T>
T* locate(Warp& warp, const Instruction& instruction, unsigned lane) {
  const std::uint64_t address = warp.read(instruction.slots[0])[lane] + instruction.immediate;
  return reinterpret_cast<T*>(
      warp.locate(instruction.space, address, sizeof(T) * instruction.elements, lane));
}

template <typename T>
void load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    T* memory = locate<T>(warp, instruction, lane);
    for (unsigned element = 0; element < instruction.elements; ++element) {
      warp.write(instruction.slots[element + 1])[lane] =
          to_bits(std::atomic_ref(memory[element]).load(std::memory_order_acquire));
    }
  });
}

template <typename T>
void store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    T* memory = locate<T>(warp, instruction, lane);
    for (unsigned element = 0; element < instruction.elements; ++element) {
      const T value = from_bits<T>(warp.read(instruction.slots[element + 1])[lane]);
      std::atomic_ref(memory[element]).store(value, std::memory_order_release);
    }
  });
}

void fence(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  static std::atomic<unsigned> fences;
  ++fences;  // a full barrier, and one that ThreadSanitizer understands
}

void decode_access(Decoding& decoding, bool is_load) {
  // Ordering and cache hints ask for nothing beyond what every access here gives.
  decoding.take_any({"volatile", "weak", "relaxed", "acquire", "release"});
  decoding.take_any({"cta", "gpu", "sys"});
  decoding.take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  decoding.take("nc");
  Instruction& instruction = decoding.instruction();
  if (decoding.take("v2")) instruction.elements = 2;
  if (decoding.take("v4")) instruction.elements = 4;
  const Type type = decoding.take_type();
  instruction.slots[0] = decoding.address(decoding.operand(is_load ? 1 : 0), decoding.take_space());

  const Operand& data = decoding.operand(is_load ? 0 : 1);
  const auto items = data.items.empty() ? std::span(&data, 1) : std::span(data.items);
  if (items.size() != instruction.elements) decoding.refuse();
  for (std::size_t index = 0; index < items.size(); ++index) {
    instruction.slots.at(index + 1) =
        is_load ? decoding.destination(items[index]) : decoding.source(items[index], type);
  }
  const Type moved = type.is_float() ? Type{.kind = Type::Kind::kBits, .bytes = type.bytes} : type;
  decoding.set_handler(
      with_integer(moved, [&]<typename T>(T) -> Handler { return is_load ? load<T> : store<T>; }));
}

}  // namespace

bool decode_memory(Decoding& decoding) {
  const std::string_view name = decoding.name();
  if (name == "ld" || name == "ldu" || name == "st") {
    decode_access(decoding, name != "st");
  } else if (name == "membar" || name == "fence") {
    decoding.take_any({"sc", "acq_rel"});
    decoding.take_any({"cta", "gl", "gpu", "sys"});
    decoding.set_handler(fence);
  } else {
    return false;
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
