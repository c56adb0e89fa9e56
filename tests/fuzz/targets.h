// Each target takes any bytes through one of our parsers, and on through what uses the outcome. It
// may refuse them in the parser's own way; anything else that it throws, or a crash, is a finding.
#pragma once

#include <array>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace gpufault::fuzz {

void ptx(std::string_view bytes);
void fat_binary(std::string_view bytes);
void linkage(std::string_view bytes);
void trace(std::string_view bytes);
void journal(std::string_view bytes);
void result(std::string_view bytes);
void log(std::string_view bytes);

using Target = void (*)(std::string_view bytes);
inline constexpr std::array<std::pair<std::string_view, Target>, 7> kTargets{{
    {"ptx", ptx},
    {"fat-binary", fat_binary},
    {"linkage", linkage},
    {"trace", trace},
    {"journal", journal},
    {"result", result},
    {"log", log},
}};

inline void insist(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace gpufault::fuzz
