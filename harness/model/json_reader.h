// Reads JSON straight into any record that has a `fields` function. No tree is built in between,
// since building one took most of the time and memory of comparing a fleet.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "harness/model/failure.h"
#include "harness/model/version.h"
#include "harness/wire/enum_names.h"

namespace gpufault::model::codec {

// Marks a key without which a record would be misread.
struct Required {};
// Takes any value, and keeps nothing.
struct Ignored {};

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;
template <typename T>
concept TextMap = std::same_as<T, std::map<std::string, std::string>>;
template <typename T>
concept Native = std::is_arithmetic_v<T> || std::same_as<T, std::string> || TextMap<T>;
template <typename T>
concept Simple = (Native<T> && !TextMap<T>) || NamedEnum<T> || std::same_as<T, Version>;

// A number that is no int64_t is a long double, which holds every unsigned one too but is slow.
using Scalar = std::variant<std::nullptr_t, bool, std::int64_t, long double, std::string_view>;
enum class Container : std::uint8_t { kArray, kObject };
using KeysSeen = std::uint64_t;  // a bit for each of a record's keys

// Where the parser's next value goes. The functions throw UsageError.
struct Slot {
  struct Type {
    void (*set)(void* target, const Scalar& value);
    Slot (*open)(void* target, Container container);
    Slot (*next)(void* target, std::string_view key, KeysSeen& seen);  // the key is "" in an array
    void (*close)(void* target, KeysSeen seen);
  };

  void* target = nullptr;
  const Type* type = nullptr;  // null for a value that nobody wants
};

// Throws UsageError, which names the key and the cause.
void read_into(Slot slot, std::string_view text);

template <typename T>
Slot slot_of(T& value);

namespace reading {

template <typename T>
T scalar_as(const Scalar& value) {
  if (const T* held = std::get_if<T>(&value)) return *held;
  throw UsageError("has the wrong type");
}

template <typename T>
T known_or_throw(std::optional<T> parsed, std::string_view text) {
  if (!parsed) throw UsageError("unknown value \"" + std::string(text) + '"');
  return *parsed;
}

inline long double real_number(const Scalar& value) {
  const auto* whole = std::get_if<std::int64_t>(&value);
  return whole != nullptr ? static_cast<long double>(*whole) : scalar_as<long double>(value);
}

// A cast would cut or wrap a number that does not fit. Tools write 1000 as 1e3, which does.
template <std::integral T>
T whole_number(const Scalar& value) {
  using Limits = std::numeric_limits<T>;
  const auto* whole = std::get_if<std::int64_t>(&value);
  if (whole != nullptr && std::in_range<T>(*whole)) return static_cast<T>(*whole);
  const long double number = real_number(value);
  if (number < Limits::min() || number > Limits::max() || number != std::floor(number))
    throw UsageError("is not a whole number within range");
  return static_cast<T>(number);
}

template <typename T>
[[noreturn]] void refuse_shape() {
  if constexpr (Simple<T>) throw UsageError("has the wrong type");
  throw UsageError(Vector<T> ? "must be an array" : "must be an object");
}

template <typename T>
void set(void* target, const Scalar& scalar) {
  [[maybe_unused]] T& value = *static_cast<T*>(target);
  if constexpr (std::same_as<T, bool>) {
    value = scalar_as<bool>(scalar);
  } else if constexpr (std::integral<T>) {
    value = whole_number<T>(scalar);
  } else if constexpr (std::floating_point<T>) {
    value = static_cast<T>(real_number(scalar));
  } else if constexpr (std::same_as<T, std::string>) {
    value = scalar_as<std::string_view>(scalar);
  } else if constexpr (NamedEnum<T>) {
    const auto text = scalar_as<std::string_view>(scalar);
    value = known_or_throw(parse_name<T>(text), text);
  } else if constexpr (std::same_as<T, Version>) {
    const auto text = scalar_as<std::string_view>(scalar);
    value = known_or_throw(Version::parse(text), text);
  } else if constexpr (Optional<T>) {
    value.reset();
    if (!std::holds_alternative<std::nullptr_t>(scalar))
      set<typename T::value_type>(&value.emplace(), scalar);
  } else if constexpr (!std::same_as<T, Ignored>) {
    refuse_shape<T>();
  }
}

template <typename T>
Slot open(void* target, Container container) {
  [[maybe_unused]] T& value = *static_cast<T*>(target);
  if constexpr (std::same_as<T, Ignored>) {
    return {};
  } else if constexpr (Optional<T>) {
    return open<typename T::value_type>(&value.emplace(), container);
  } else {
    if (Simple<T> || Vector<T> != (container == Container::kArray)) refuse_shape<T>();
    if constexpr (Vector<T> || TextMap<T>) value.clear();
    return slot_of(value);
  }
}

template <typename T>
concept Record =
    !Simple<T> && !Optional<T> && !Vector<T> && !TextMap<T> && !std::same_as<T, Ignored>;

// A record lists a value that follows from its others as a temporary, which is only written.
template <typename T>
Slot next([[maybe_unused]] void* target, [[maybe_unused]] std::string_view key,
          [[maybe_unused]] KeysSeen& seen) {
  Slot slot;
  if constexpr (Vector<T>) {
    slot = slot_of(static_cast<T*>(target)->emplace_back());
  } else if constexpr (TextMap<T>) {
    slot = slot_of((*static_cast<T*>(target))[std::string(key)]);
  } else if constexpr (Record<T>) {
    KeysSeen bit = 1;
    auto find = [&]<typename Member>(std::string_view name, [[maybe_unused]] Member&& member,
                                     auto... /*required*/) {
      if constexpr (std::is_lvalue_reference_v<Member>) {
        // The first letter settles most keys, with no call of memcmp.
        if (key.starts_with(name.front()) && name == key) {
          slot = slot_of(std::forward<Member>(member));
          seen |= bit;
        }
      }
      bit <<= 1U;
    };
    fields(*static_cast<T*>(target), find);
  }
  return slot;
}

template <typename T>
void close([[maybe_unused]] void* target, [[maybe_unused]] KeysSeen seen) {
  if constexpr (Record<T>) {
    auto check = [&](const char* name, const auto& /*member*/, auto... required) {
      if (sizeof...(required) > 0 && (seen & 1U) == 0)
        throw UsageError(std::string(name) + ": is missing");
      seen >>= 1U;
    };
    fields(*static_cast<T*>(target), check);
  }
}

}  // namespace reading

template <typename T>
Slot slot_of(T& value) {
  static constexpr Slot::Type kType{reading::set<T>, reading::open<T>, reading::next<T>,
                                    reading::close<T>};
  return {.target = &value, .type = &kType};
}

// Unknown keys are ignored, and missing ones keep their defaults unless they are required.
template <typename T>
T read(std::string_view text) {
  T value{};
  read_into(slot_of(value), text);
  return value;
}

}  // namespace gpufault::model::codec
