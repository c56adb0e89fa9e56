// Finds any of some hundred words, in either case, faster than a regular expression can: each
// position costs one table look-up, and none waits for the one before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpufault {

class KeywordFilter {
 public:
  // Each has at least four bytes.
  explicit KeywordFilter(const std::vector<std::string>& keywords);

  // Where the first keyword at or after `from` starts, or npos.
  [[nodiscard]] std::size_t find(std::string_view text, std::size_t from = 0) const;

 private:
  std::vector<std::uint16_t> group_of_hash_;      // of a keyword's first four bytes; 0 for none
  std::vector<std::vector<std::string>> groups_;  // the keywords that share a hash
};

}  // namespace gpufault
