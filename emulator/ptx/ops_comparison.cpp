// setp and selp.
#include <array>
#include <utility>

#include "emulator/ptx/decoding.h"
#include "emulator/ptx/lanes.h"

namespace gpufault::emulator::ptx {
namespace {

// A comparison is the set of orderings for which it is true.
constexpr std::uint32_t kLess = 1;
constexpr std::uint32_t kEqual = 2;
constexpr std::uint32_t kGreater = 4;
constexpr std::uint32_t kUnordered = 8;

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 18> kComparisons{{
    {"eq", kEqual},
    {"ne", kLess | kGreater},
    {"lt", kLess},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"ge", kGreater | kEqual},
    {"lo", kLess},
    {"ls", kLess | kEqual},
    {"hi", kGreater},
    {"hs", kGreater | kEqual},
    {"equ", kUnordered | kEqual},
    {"neu", kUnordered | kLess | kGreater},
    {"ltu", kUnordered | kLess},
    {"leu", kUnordered | kLess | kEqual},
    {"gtu", kUnordered | kGreater},
    {"geu", kUnordered | kGreater | kEqual},
    {"num", kLess | kEqual | kGreater},
    {"nan", kUnordered},
}};

struct Compare {
  template <typename T>
  bool operator()(T left, T right, std::uint32_t accepted) const {
    const std::uint32_t ordering =
        (left < right ? kLess : 0) | (left == right ? kEqual : 0) | (left > right ? kGreater : 0);
    return ((ordering == 0 ? kUnordered : ordering) & accepted) != 0;
  }
};

struct Select {
  std::uint64_t operator()(std::uint64_t if_true, std::uint64_t if_false, bool condition) const {
    return condition ? if_true : if_false;
  }
};

std::uint32_t take_comparison(Decoding& decoding) {
  for (const auto& [modifier, accepted] : kComparisons) {
    if (decoding.take(modifier)) return accepted;
  }
  decoding.refuse();
}

}  // namespace

bool decode_comparison(Decoding& decoding) {
  if (decoding.name() == "selp") {
    const Type type = decoding.take_type();
    decoding.compute(lanewise<Select, std::uint64_t, std::uint64_t, bool>,
                     {type, type, kPredicateType});
    return true;
  }
  if (decoding.name() != "setp") return false;
  const Type type = decoding.take_type();
  const auto choose = []<typename T>(T) -> Handler {
    return lanewise<Compare, T, T, std::uint32_t>;
  };
  decoding.compute(with_number(type, choose), {type, type});
  decoding.instruction().slots[3] = decoding.constant(take_comparison(decoding));
  return true;
}

}  // namespace gpufault::emulator::ptx
