#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gpufault {

// Rows that each start with `margin`, and are no wider than `width` unless a single word is.
std::vector<std::string> wrap_words(std::string_view text, const std::string& margin,
                                    std::size_t width);

}  // namespace gpufault
