#include "harness/explain/keyword_filter.h"

#include <cstring>
#include <stdexcept>

#include "harness/explain/ascii.h"

namespace gpufault {
namespace {

constexpr unsigned kHashBits = 15;
constexpr std::size_t kHeadBytes = sizeof(std::uint32_t);

std::uint32_t hash_of_head(const char* bytes) {
  constexpr std::uint32_t kCaseBits = 0x20202020;
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b1;
  std::uint32_t head = 0;
  std::memcpy(&head, bytes, sizeof head);
  return (head | kCaseBits) * kGoldenRatio >> (32 - kHashBits);
}

}  // namespace

KeywordFilter::KeywordFilter(const std::vector<std::string>& keywords)
    : group_of_hash_(std::size_t{1} << kHashBits), groups_(1) {
  for (const std::string& keyword : keywords) {
    if (keyword.size() < kHeadBytes) throw std::logic_error("too short a keyword: " + keyword);
    std::uint16_t& group = group_of_hash_[hash_of_head(keyword.data())];
    if (group == 0) {
      group = static_cast<std::uint16_t>(groups_.size());
      groups_.emplace_back();
    }
    groups_[group].push_back(keyword);
  }
}

std::size_t KeywordFilter::find(std::string_view text, std::size_t from) const {
  const std::uint16_t* group_of_hash = group_of_hash_.data();
  for (std::size_t at = from; at + kHeadBytes <= text.size(); ++at) {
    const std::uint16_t group = group_of_hash[hash_of_head(&text[at])];
    if (group == 0) [[likely]]
      continue;
    for (const std::string& keyword : groups_[group]) {
      if (common_length(keyword, text.substr(at)) == keyword.size()) return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace gpufault
