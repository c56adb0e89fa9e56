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

constexpr char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = lower(letter);
  return lowered;
}

}  // namespace gpufault::model
