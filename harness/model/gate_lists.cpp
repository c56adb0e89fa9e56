#include "harness/model/gate_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/model/failure.h"
#include "harness/model/shell_words.h"
#include "harness/model/text.h"

namespace gpufault::model {
namespace {

std::string trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";  // as in text pasted from a web page
  std::string plain(text);
  for (auto at = plain.find(kNoBreakSpace); at != std::string::npos;
       at = plain.find(kNoBreakSpace, at))
    plain.replace(at, kNoBreakSpace.size(), " ");
  plain.erase(0, plain.find_first_not_of(" \t"));
  return plain.erase(plain.find_last_not_of(" \t") + 1);
}

// Gives `take` the words and the comment of each line that has words.
template <typename Take>
void for_each_list_line(std::string_view text, const Take& take) {
  constexpr std::size_t kLongestLine = 1000;
  constexpr int kMostLines = 100'000;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    try {
      if (number > kMostLines) throw UsageError("is past the limit of 100000 lines");
      if (line.size() > kLongestLine) throw UsageError("is over 1000 bytes long");
      const std::size_t hash = std::min(line.find('#'), line.size());
      const auto words = split_shell_words(trimmed(line.substr(0, hash)));
      if (!words) throw UsageError("has a quote that is not closed");
      if (!words->empty()) take(*words, trimmed(line.substr(std::min(hash + 1, line.size()))));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("line {} {}", number, error.what()));
    }
  }
}

bool is_made_of(std::string_view word, std::string_view signs) {
  return !word.empty() && word.front() != '-' && std::ranges::all_of(word, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           signs.find(letter) != std::string_view::npos;
  });
}

std::string outcome_named(const std::string& word, const Catalogue& catalogue) {
  constexpr std::size_t kMostDigits = 5;
  std::string folded = lower(word);
  if (folded == kOutcomeNone || folded == kOutcomeCrash || folded == kOutcomeTimeout) return folded;
  // A narrow table leaves the prefix out.
  std::optional<int> code = catalogue.code_of(word);
  if (!code) code = catalogue.code_of("cudaError" + word);
  if (!word.empty() && word.size() <= kMostDigits &&
      word.find_first_not_of("0123456789") == std::string::npos)
    code = std::stoi(word);
  if (!code) {
    throw UsageError("has '" + word +
                     "', which is no error's number or name, nor none, crash or timeout; put '#' "
                     "before a reason");
  }
  return *code == 0 ? std::string(kOutcomeNone) : std::to_string(*code);
}

void add_word(KnownFailure& entry, const std::string& word, const Catalogue& catalogue) {
  std::string* member = &entry.outcome;
  if (word.starts_with("driver=")) member = &entry.driver;
  if (word.starts_with("gpu=")) member = &entry.gpu;
  const std::string value =
      member == &entry.outcome ? outcome_named(word, catalogue) : word.substr(word.find('=') + 1);
  if (value.empty()) throw UsageError("needs a glob after '" + word + "'");
  if (!member->empty()) throw UsageError("has '" + word + "' too; give it a line of its own");
  *member = value;
}

}  // namespace

std::vector<KnownFailure> parse_known_failures(std::string_view text, const Catalogue& catalogue) {
  constexpr std::size_t kMostEntries = 10'000;
  std::vector<KnownFailure> list;
  for_each_list_line(text, [&](const std::vector<std::string>& words, const std::string& reason) {
    if (list.size() == kMostEntries) throw UsageError("is past the limit of 10000 entries");
    if (!is_made_of(words.front(), "-_.+*?![]"))
      throw UsageError("must start with one case, family or glob, with no flags or commas");
    KnownFailure& entry = list.emplace_back(KnownFailure{words.front(), reason});
    for (std::size_t index = 1; index < words.size(); ++index)
      add_word(entry, words[index], catalogue);
  });
  return list;
}

std::vector<std::string> parse_nodes(std::string_view text) {
  std::vector<std::string> hosts;
  for_each_list_line(text, [&](const std::vector<std::string>& words, const std::string&) {
    if (words.size() > 1 || !is_made_of(words.front(), "-_."))
      throw UsageError("must hold one host name; `scontrol show hostnames` expands a Slurm list");
    hosts.push_back(words.front());
  });
  if (hosts.empty()) throw UsageError("it names no host");
  return hosts;
}

}  // namespace gpufault::model
