// ld, st, fences and hints for caches. Each element is read or written whole, since the host and
// other streams share this memory.
#include <atomic>
#include <span>

#include "emulator/ptx/decode/decoding.h"
#include "emulator/ptx/execute/coalescing.h"
#include "emulator/ptx/execute/lanes.h"
#include "emulator/ptx/execute/locator.h"

namespace gpufault::emulator::ptx {
namespace {

template <unsigned kElements>
std::array<Destination, kElements> results_of(Warp& warp, const Instruction& load) {
  std::array<Destination, kElements> results;
  for (unsigned at = 0; at < kElements; ++at) results[at] = warp.write(load.operands[at + 1]);
  return results;
}

// operands[0] is the address, and the elements follow it. A vector must be aligned as a whole. The
// lanes go in order, so the lowest one that faults is reported.
template <typename T, unsigned kElements>
[[gnu::noinline]] void load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Locator memory(warp, instruction, Access::Kind::kRead, sizeof(T) * kElements);
  const auto results = results_of<kElements>(warp, instruction);
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    T* first = memory.at<T>(lane);
    for (unsigned index = 0; index < kElements; ++index) {
      results[index].set(lane,
                         to_bits(std::atomic_ref(first[index]).load(std::memory_order_acquire)));
    }
  }
  if (instruction.may_poll) warp.note_poll();
}

template <typename T, unsigned kElements>
[[gnu::noinline]] void store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Locator memory(warp, instruction, Access::Kind::kWrite, sizeof(T) * kElements);
  std::array<Source, kElements> values{};
  for (unsigned index = 0; index < kElements; ++index) {
    values[index] = warp.read(instruction.operands[index + 1]);
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    T* first = memory.at<T>(lane);
    for (unsigned index = 0; index < kElements; ++index) {
      std::atomic_ref(first[index])
          .store(lane_as<T>(values[index], lane), std::memory_order_release);
    }
  }
}

// A plain load, which most often reads adjacent elements or one element for many lanes.
template <typename T, unsigned kElements>
void load_coalesced(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Coalesced<T, kElements> memory(warp, instruction, lanes);
  if (memory.pattern == Pattern::kUnchecked) {
    load<T, kElements>(warp, instruction, lanes);
  } else {
    memory.read(results_of<kElements>(warp, instruction));
  }
}

template <typename T, unsigned kElements>
void store_coalesced(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Coalesced<T, kElements> memory(warp, instruction, lanes);
  if (memory.pattern == Pattern::kUnchecked) {
    store<T, kElements>(warp, instruction, lanes);
    return;
  }
  for (unsigned index = 0; index < kElements; ++index) {
    memory.write(index, warp.read(instruction.operands[index + 1]));
  }
  warp.kernel_run().has_changed_memory = true;
}

bool try_load_adjacent(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::byte* words = adjacent_words(warp, instruction, lanes);
  if (words != nullptr) copy_words(warp.write(instruction.operands[1]).low, words);
  return words != nullptr;
}

bool try_store_adjacent(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  std::byte* words = adjacent_words(warp, instruction, lanes);
  if (words == nullptr) return false;
  copy_words(words, warp.read(instruction.operands[1]).low);
  warp.kernel_run().has_changed_memory = true;
  return true;
}

void fence(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  static std::atomic<unsigned> fences;
  ++fences;  // An atomic increment is a full memory barrier that ThreadSanitizer also understands.
}

template <typename T, unsigned kElements>
Handler vector_handler(const Instruction& instruction) {
  const bool is_load = instruction.effect == Effect::kRead;
  if constexpr (std::is_unsigned_v<T> && sizeof(T) >= 4 && sizeof(T) * kElements <= 16) {
    const bool fits_registers = std::ranges::all_of(
        std::span(instruction.operands).subspan(1, kElements),
        [](OperandId data) { return !data.is_destination() || data.is_wide == (sizeof(T) == 8); });
    if (fits_registers && !instruction.may_poll && instruction.space != Space::kLocal) {
      if (is_load && instruction.space == Space::kShared && sizeof(T) * kElements == sizeof(Word32))
        return for_this_cpu<try_load_from_tile, load_coalesced<Word32, 1>>();
      if (instruction.space == Space::kGlobal && sizeof(T) * kElements == sizeof(Word32))
        return is_load ? for_this_cpu<try_load_adjacent, load_coalesced<Word32, 1>>()
                       : for_this_cpu<try_store_adjacent, store_coalesced<Word32, 1>>();
      return is_load ? for_this_cpu<load_coalesced<T, kElements>>()
                     : for_this_cpu<store_coalesced<T, kElements>>();
    }
  }
  return is_load ? load<T, kElements> : store<T, kElements>;
}

template <typename T>
Handler access_handler(const Instruction& instruction) {
  if (instruction.elements == 1) return vector_handler<T, 1>(instruction);
  if (instruction.elements == 2) return vector_handler<T, 2>(instruction);
  if (instruction.elements == 4) return vector_handler<T, 4>(instruction);
  if constexpr (sizeof(T) == 4) return vector_handler<T, 8>(instruction);
  return nullptr;
}

void decode_access(Decoding& decoding, bool is_load) {
  Instruction& instruction = decoding.instruction();
  // Every load that is not plain acquires, and every such store releases, so the modifiers for
  // ordering need no more work.
  instruction.effect = is_load ? Effect::kRead : Effect::kWrite;
  decoding.take("mmio");
  decoding.take_ordering_and_scope(decoding.take("cv") ? Ordering::kVolatile : Ordering::kWeak);
  instruction.may_poll = instruction.ordering != Ordering::kWeak;
  decoding.take_cache_hints();
  decoding.take("nc");
  if (decoding.take("v2")) instruction.elements = 2;
  if (decoding.take("v4")) instruction.elements = 4;
  if (decoding.take("v8")) instruction.elements = 8;
  const Type type = instruction.type = decoding.take_type();
  instruction.operands[0] =
      decoding.address(decoding.operand(is_load ? 1 : 0), decoding.take_space());

  const auto items = decoding.elements(is_load ? 0 : 1);
  if (items.size() != instruction.elements) decoding.throw_unsupported();
  bool extends_sign = false;
  for (std::size_t index = 0; index < items.size(); ++index) {
    OperandId& data = instruction.operands.at(index + 1);
    data = is_load ? decoding.destination(items[index]) : decoding.source(items[index], type);
    if (is_load && type.is_signed() && type.bytes < (data.is_wide ? 8 : 4)) extends_sign = true;
  }
  const Type moved = extends_sign ? type : Type{.kind = Type::Kind::kBits, .bytes = type.bytes};
  decoding.set_handler(
      with_integer(moved, [&]<typename T>(T) { return access_handler<T>(instruction); }));
}

void decode_fence(Decoding& decoding) {
  decoding.take_ordering_and_scope(Ordering::kAcquireRelease);
  // These order a thread's accesses with its asynchronous copies, which here finish at once.
  if (!decoding.take_any({"proxy", "mbarrier_init"}).empty()) {
    decoding.take_any({"alias", "async", "async::generic"});
    decoding.take_space();
    decoding.set_handler(do_nothing);
    return;
  }
  decoding.instruction().effect = Effect::kFence;
  decoding.set_handler(fence);
}

void decode_cache_hint(Decoding& decoding) {
  decoding.take_cache_hints();
  decoding.take_any({"L1", "L2"});
  decoding.take_space();
  decoding.set_handler(do_nothing);
  if (decoding.name() != "createpolicy") return;
  decoding.take_any({"fractional", "range", "cvt"});
  decoding.take_type();
}

}  // namespace

bool decode_memory(Decoding& decoding) {
  const std::string_view name = decoding.name();
  if (name == "ld" || name == "ldu" || name == "st") {
    decode_access(decoding, name != "st");
  } else if (name == "membar" || name == "fence") {
    decode_fence(decoding);
  } else {
    decode_cache_hint(decoding);
  }
  return true;
}

}  // namespace gpufault::emulator::ptx
