// Checks the addresses of a whole warp at once, and moves eight lanes at a time where it can.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "emulator/ptx/execute/lanes.h"

namespace gpufault::emulator::ptx {

inline constexpr std::size_t kGroupLanes = 8;
using Group [[gnu::vector_size(kGroupLanes * sizeof(Word32))]] = Word32;

inline bool is_zero(const Group& bits) {
  using Pair [[gnu::vector_size(2 * sizeof(Word))]] = Word;
  std::array<Pair, 2> halves;
  std::memcpy(halves.data(), &bits, sizeof bits);
  const Pair folded = halves[0] | halves[1];
  return (folded[0] | folded[1]) == 0;
}

// Copies a word for each lane, in the pieces in which the next instruction will read them.
inline void copy_words(void* to, const void* from) {
#pragma GCC unroll 4
  for (std::size_t at = 0; at < sizeof(Lanes); at += sizeof(Group)) {
    Group part;
    std::memcpy(&part, static_cast<const std::byte*>(from) + at, sizeof part);
    std::memcpy(static_cast<std::byte*>(to) + at, &part, sizeof part);
  }
}

// A tiled kernel spends most of its time loading words from shared memory, along a row or one for a
// whole row. This makes such a load for a whole warp, or returns false.
inline bool try_load_from_tile(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes != kAllLanes) return false;
  const Word32* bases = warp.read(instruction.operands[0]).low;
  const bool is_same = bases[0] == bases[1];
  const Group steps = is_same ? Group{} : Group{0, 4, 8, 12, 16, 20, 24, 28};
  std::array<Word32, kWarpSize / kGroupLanes> starts{};
  Group differences{};
  Word32 any_bits = 0;
  Word32 highest = 0;
#pragma GCC unroll 4
  for (std::size_t group = 0; group < starts.size(); ++group) {
    Group part;
    std::memcpy(&part, bases + (group * kGroupLanes), sizeof part);
    differences |= (part - steps) ^ bases[group * kGroupLanes];
    starts[group] = bases[group * kGroupLanes] + static_cast<Word32>(instruction.immediate);
    any_bits |= starts[group];
    highest = std::max(highest, starts[group]);
  }
  const Translation& shared = warp.shared_memory();
  if (!is_zero(differences) || any_bits % sizeof(Word32) != 0 ||
      Word{highest} + sizeof(Group) > shared.size)
    return false;
  Word32* results = warp.write(instruction.operands[1]).low;
#pragma GCC unroll 4
  for (std::size_t group = 0; group < starts.size(); ++group) {
    Group part;
    if (is_same) {
      Word32 word = 0;
      std::memcpy(&word, shared.data + starts[group], sizeof word);
      part = Group{} + word;
    } else {
      std::memcpy(&part, shared.data + starts[group], sizeof part);
    }
    std::memcpy(results + (group * kGroupLanes), &part, sizeof part);
  }
  return true;
}

// The next warps most often want the bytes that follow. The CPU's own prefetcher stops at the end
// of each page.
inline void prefetch_after(const std::byte* data) {
  constexpr Word kAhead = 1024;
  constexpr Word kLineBytes = 64;
  __builtin_prefetch(std::bit_cast<void*>(std::bit_cast<Word>(data) + kAhead));
  __builtin_prefetch(std::bit_cast<void*>(std::bit_cast<Word>(data) + kAhead + kLineBytes));
}

// Returns true if each lane's value is `step` more than the last's.
inline bool rises_by(Word32 step, const Word32* values) {
  Group differences{};
#pragma GCC unroll 4
  for (Word32 first = 0; first < kWarpSize; first += kGroupLanes) {
    Group part;
    std::memcpy(&part, values + first, sizeof part);
    differences |= (part - ((Group{0, 1, 2, 3, 4, 5, 6, 7} + first) * step)) ^ values[0];
  }
  return is_zero(differences);
}

// Recognises the commonest access of all, in which each lane has the next word of an array. Returns
// the first of those, or null.
inline std::byte* adjacent_words(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Word32* indices = warp.read(instruction.operands[0]).low;
  if (lanes != kAllLanes || instruction.index_shift != std::countr_zero(sizeof(Word32)) ||
      indices[0] > INT32_MAX - kWarpSize ||
      !(warp.is_consecutive(instruction.operands[0]) || rises_by(1, indices)))
    return nullptr;
  const Word address = warp.read(instruction.operands[Instruction::kArrayBase])[0] +
                       (Word{indices[0]} * sizeof(Word32)) + instruction.immediate;
  const MemoryRegion& region = warp.likely_region(address);
  if (!region.holds(address, sizeof(Lanes)) || address % sizeof(Word32) != 0 || region.is_read_only)
    return nullptr;
  prefetch_after(region.at(address));
  return region.at(address);
}

// How the addresses lie within every group of eight lanes.
enum class Pattern : std::uint8_t { kUnchecked, kScattered, kSame, kAdjacent };

// The pattern is kUnchecked unless the whole warp takes part and no lane can fault. Such an access
// is then made lane by lane, so that which fault is reported never depends on this class.
template <typename T, unsigned kElements>
class Coalesced {
 public:
  Coalesced(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (lanes != kAllLanes) return;
    const Source bases = warp.bases_of(instruction);
    const Word32 first = bases.low[0];
    const bool is_shared = instruction.space == Space::kShared;
    const Word address =
        is_shared ? static_cast<Word32>(first + instruction.immediate)
                  : (bases[0] + instruction.immediate) & address_mask_of(instruction.space);
    const Translation range = warp.range_around(instruction.space, address);
    if (!range.holds(address, kBytes) || address % kBytes != 0 || range.lane_stride != 0) return;
    if (range.is_read_only && instruction.effect == Effect::kWrite) return;
    if (!is_shared && !rises_by(0, bases.high)) return;
    // The other lanes' addresses differ from the first's only in their low halves.
    const Word offset = address - range.begin;
    const auto below = static_cast<Word32>(std::min<Word>(offset, first));
    const auto above = static_cast<Word32>(std::min<Word>(range.size - kBytes - offset, ~first));
    lows_ = bases.low;
    lowest_ = first - below;
    data_ = range.data + (offset - below);
    if (!is_shared) prefetch_after(range.data + offset);
    pattern = pattern_within(below + above);
  }

  // A load may overwrite its own address register, so each address is read before its results.
  void read(const std::array<Destination, kElements>& into) const {
    if (pattern == Pattern::kScattered) {
      for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
        const T* from = at(lane);
        for (unsigned index = 0; index < kElements; ++index) put(from[index], into[index], lane);
      }
      return;
    }
#pragma GCC unroll 4
    for (std::size_t first = 0; first < kWarpSize; first += kGroupLanes) {
      const T* from = at(first);
      for (unsigned index = 0; index < kElements; ++index) {
        if (pattern == Pattern::kSame) {
          const T value = from[index];
#pragma omp simd
          for (std::size_t lane = 0; lane < kGroupLanes; ++lane)
            put(value, into[index], first + lane);
        } else {
#pragma omp simd
          for (std::size_t lane = 0; lane < kGroupLanes; ++lane)
            put(from[(lane * kElements) + index], into[index], first + lane);
        }
      }
    }
  }

  // Lanes that share an address store in their order.
  void write(unsigned element, const Source& values) const {
    if (pattern != Pattern::kAdjacent) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        std::atomic_ref(at(lane)[element])
            .store(lane_as<T>(values, lane), std::memory_order_release);
      }
      return;
    }
#pragma GCC unroll 4
    for (std::size_t first = 0; first < kWarpSize; first += kGroupLanes) {
      T* to = at(first) + element;
      const Word32* low = values.low + first;
      const Word32* high = values.high + first;
#pragma omp simd
      for (std::size_t lane = 0; lane < kGroupLanes; ++lane) {
        to[lane * kElements] = static_cast<T>((Word{high[lane]} << 32U) | low[lane]);
      }
    }
  }

  Pattern pattern = Pattern::kUnchecked;

 private:
  static constexpr Word32 kBytes = sizeof(T) * kElements;

  static void put(Word value, const Destination& into, std::size_t lane) {
    into.low[lane] = static_cast<Word32>(value);
    if constexpr (sizeof(T) == 8) into.high[lane] = static_cast<Word32>(value >> 32U);
  }

  // An address is valid if it lies at most `span` bytes above the lowest.
  [[nodiscard]] Pattern pattern_within(Word32 span) const {
    // The first two lanes show which pattern it can be.
    const bool may_be_same = lows_[0] == lows_[1];
    const Group steps = Group{0, 1, 2, 3, 4, 5, 6, 7} * (may_be_same ? 0U : kBytes);
    Group differences{};
    Group farthest{};
    Group moved{};
#pragma GCC unroll 4
    for (std::size_t first = 0; first < kWarpSize; first += kGroupLanes) {
      Group part;
      std::memcpy(&part, lows_ + first, sizeof part);
      differences |= (part - steps) ^ lows_[first];
      moved |= part ^ lows_[0];
      part -= lowest_;
      farthest = part > farthest ? part : farthest;
    }
    const Group invalid = (farthest > span ? ~Group{} : Group{}) | (moved & (kBytes - 1));
    // A group that wraps round from the highest low half to zero is not adjacent in memory.
    const bool may_wrap = span > UINT32_MAX - (kGroupLanes * kBytes);
    if (is_zero(invalid | differences) && !may_wrap)
      return may_be_same ? Pattern::kSame : Pattern::kAdjacent;
    return is_zero(invalid) ? Pattern::kScattered : Pattern::kUnchecked;
  }

  [[nodiscard]] T* at(std::size_t lane) const {
    return reinterpret_cast<T*>(data_ + (lows_[lane] - lowest_));
  }

  const Word32* lows_ = nullptr;
  Word32 lowest_ = 0;          // the lowest low half of an address in the range
  std::byte* data_ = nullptr;  // where that address is
};

}  // namespace gpufault::emulator::ptx
