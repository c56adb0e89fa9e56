// One table per enum gives its spelling in flags, JSON and tables.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gpufault {

// An enum opts in with `constexpr auto names_of(E)`, listing its names in declaration order.
template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
constexpr bool is_valid(Enum value) {
  return static_cast<std::size_t>(value) < names_of(value).size();
}

template <NamedEnum Enum>
constexpr const char* name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr std::optional<Enum> parse_name(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (name == names[index]) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <NamedEnum Enum>
std::vector<Enum> all_of() {
  std::vector<Enum> values(names_of(Enum{}).size());
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = static_cast<Enum>(index);
  return values;
}

}  // namespace gpufault
