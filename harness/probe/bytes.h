#pragma once

#include <string>
#include <string_view>

namespace gpufault::probe {

// The bytes of a value, as a message.
template <typename T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
T from_bytes(const std::string& message) {
  T value{};
  message.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace gpufault::probe
