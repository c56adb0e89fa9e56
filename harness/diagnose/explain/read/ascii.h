// Letters and case, whatever the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "harness/model/text.h"

namespace gpufault::explain {

using model::lower;

constexpr bool is_letter(char letter) { return lower(letter) >= 'a' && lower(letter) <= 'z'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string upper(std::string_view text) {
  std::string raised(text);
  for (char& letter : raised) {
    if (is_letter(letter)) letter = static_cast<char>(lower(letter) - 'a' + 'A');
  }
  return raised;
}

// How many bytes the two have in common at their start, in either case.
constexpr std::size_t common_length(std::string_view first, std::string_view second) {
  const auto are_alike = [](char one, char other) { return lower(one) == lower(other); };
  return std::ranges::mismatch(first, second, are_alike).in1 - first.begin();
}

constexpr bool starts_in_either_case(std::string_view text, std::string_view start) {
  return common_length(text, start) == start.size();
}

constexpr std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n") {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

}  // namespace gpufault::explain
