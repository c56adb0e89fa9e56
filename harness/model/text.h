// Conversions of short texts, which do not depend on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace gpufault::model {

// Nothing unless the whole text is one number that fits. `base` is for integers.
template <typename Number, typename... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

inline std::string in_lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace gpufault::model
