#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace gpufault::emulator {

// The name as it is written in C++, or as it came.
inline std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;  // or a variable called "i" would read as "int"
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace gpufault::emulator
