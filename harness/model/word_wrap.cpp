#include "harness/model/word_wrap.h"

#include <sstream>

namespace gpufault {

std::vector<std::string> wrap_words(std::string_view text, const std::string& margin,
                                    std::size_t width) {
  std::vector<std::string> rows{margin};
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (rows.back().size() == margin.size()) {
      rows.back() += word;
    } else if (rows.back().size() + 1 + word.size() <= width) {
      rows.back() += " " + word;
    } else {
      rows.push_back(margin + word);
    }
  }
  return rows;
}

}  // namespace gpufault
