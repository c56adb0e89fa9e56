#include "harness/model/json_reader.h"

#include <rapidjson/reader.h>

#include <algorithm>
#include <array>

#include "harness/model/text.h"

namespace gpufault::model::codec {
namespace {

// Each is far beyond a real file. Deep records would overflow the stack when they are copied, and a
// short item takes many times its size in memory.
constexpr std::size_t kDeepest = 100;
constexpr std::size_t kMostKeys = 1000;
constexpr std::size_t kMostItems = 1'000'000;

// RapidJSON's own conversion is off in the last digit, and its exact one crashes on some exponents.
Scalar number_in(std::string_view text) {
  if (const auto whole = to_number<std::int64_t>(text)) return *whole;
  if (const auto whole = to_number<std::uint64_t>(text)) return static_cast<long double>(*whole);
  if (const auto real = to_number<double>(text)) return static_cast<long double>(*real);
  throw UsageError("is a number out of range");
}

// RapidJSON makes a call to validate each character, though nearly all are ASCII.
struct MostlyAscii : rapidjson::UTF8<> {
  // NOLINTNEXTLINE(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  static bool Validate(auto& from, auto& to) {
    if (static_cast<signed char>(from.Peek()) < 0) return UTF8::Validate(from, to);
    to.Put(from.Take());
    return true;
  }
};

// Takes the events of RapidJSON's parser, which reads a fleet several times as fast as that of the
// library that writes our JSON.
class SlotFiller : public rapidjson::BaseReaderHandler<> {
 public:
  explicit SlotFiller(Slot root) : root_(root) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  bool Null() { return set(nullptr); }
  bool Bool(bool value) { return set(value); }
  bool RawNumber(const char* text, unsigned size, bool /*is_temporary*/) {
    return set(number_in({text, size}));
  }
  bool String(const char* text, unsigned size, bool /*is_temporary*/) {
    return set(std::string_view(text, size));
  }
  bool Key(const char* text, unsigned size, bool /*is_temporary*/) {
    open_.at(depth_ - 1).key = {text, size};
    return true;
  }
  bool StartObject() { return open(Container::kObject); }
  bool StartArray() { return open(Container::kArray); }
  bool EndObject(unsigned /*size*/) { return close(); }
  bool EndArray(unsigned /*size*/) { return close(); }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  // The keys that lead to the current value, as in "trials: error: ".
  [[nodiscard]] std::string path() const {
    std::string keys;
    for (std::size_t level = 0; level < depth_; ++level) {
      if (open_.at(level).container == Container::kObject)
        keys.append(open_.at(level).key).append(": ");
    }
    return keys;
  }

 private:
  struct Level {
    Slot slot;
    Container container = Container::kArray;
    std::size_t count = 0;
    KeysSeen seen = 0;
    std::string_view key;
  };

  [[noreturn]] void refuse_size(const char* problem) {
    depth_ = 0;
    throw UsageError(problem);
  }

  Slot next() {
    if (depth_ == 0) return root_;
    Level& level = open_.at(depth_ - 1);
    if (++level.count > kMostKeys && level.container == Container::kObject)
      refuse_size("it has an object with more than 1000 keys");
    if (level.count > kMostItems) refuse_size("it has a list of more than 1000000 items");
    const Slot& parent = level.slot;
    return parent.type != nullptr ? parent.type->next(parent.target, level.key, level.seen)
                                  : Slot{};
  }

  bool set(const Scalar& value) {
    if (const Slot slot = next(); slot.type != nullptr) slot.type->set(slot.target, value);
    return true;
  }

  bool open(Container container) {
    if (depth_ == kDeepest) refuse_size("it is nested more than 100 deep");
    Slot slot = next();
    if (slot.type != nullptr) slot = slot.type->open(slot.target, container);
    open_.at(depth_++) = {.slot = slot, .container = container};
    return true;
  }

  bool close() {
    const Level& level = open_.at(--depth_);
    if (level.slot.type != nullptr) level.slot.type->close(level.slot.target, level.seen);
    return true;
  }

  Slot root_;
  std::array<Level, kDeepest> open_;
  std::size_t depth_ = 0;
};

// `stop` is how far the parser got.
std::string syntax_problem(std::string_view text, std::size_t stop) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return "it is empty";
  if (stop >= text.size()) return "it is truncated: the JSON ends early";
  const auto line = 1 + std::ranges::count(text.substr(0, stop), '\n');
  return "it is not valid JSON, at line " + std::to_string(line);
}

}  // namespace

void read_into(Slot slot, std::string_view text) {
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  // The parser unescapes strings in place. It reads a character whole before it checks it, so one
  // that the end cuts short needs room.
  std::string buffer;
  buffer.reserve(text.size() + 4);
  buffer.append(text).append(4, '\0');
  rapidjson::InsituStringStream stream(buffer.data());
  SlotFiller filler(slot);
  try {
    const rapidjson::ParseResult result =
        rapidjson::GenericReader<MostlyAscii, MostlyAscii>().Parse<kFlags>(stream, filler);
    if (!result.IsError() && stream.Tell() == text.size()) return;
  } catch (const UsageError& error) {
    throw UsageError(filler.path() + error.what());
  }
  throw UsageError(syntax_problem(text, stream.Tell()));
}

}  // namespace gpufault::model::codec
