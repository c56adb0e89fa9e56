#include "harness/diagnose/explain/read/numbers.h"

#include "harness/diagnose/explain/read/ascii.h"
#include "harness/diagnose/explain/read/pattern.h"
#include "harness/model/text.h"

namespace gpufault::explain {
namespace {

// Not part of a word, a decimal, a time or a percentage.
const std::string kNumber = R"((0x[0-9a-f]{1,8}|\d{1,5})(?:$|[^\w.:%/-]|[.:](?:$|\D)))";
const std::string kLink = R"((?:[ :=#(\['"]|->|\b(?:with|is|was|of|no\.|num|id|value)\b)*)";

// Today's errors at these numbers are ones that almost no program meets.
bool is_obscure(const KnownError& known) {
  return known.error.name.starts_with("cudaErrorProfiler") ||
         known.error.name == "cudaErrorVersionTranslation";
}

// Beyond the exit statuses and HTTP's codes, and not the 999 that everyone uses.
bool is_telling(int number) { return number >= 700 && number < 999; }

// 1 is also how every other program fails.
bool is_credible(int number, Mention mention, Mention for_any_number) {
  return is_telling(number) || mention >= (number == 1 ? Mention::kBlamed : for_any_number);
}

bool is_quantity(std::string_view after) {
  static const Pattern unit(
      R"((?i)^ (?:devices?|gpus?|bytes|[kmg]i?b|ms|times|frames|steps|errors?|of)\b)");
  return unit.is_in(after);
}

}  // namespace

std::optional<int> parse_code(std::string_view text) {
  const bool is_hex = common_length(text, "0x") == 2;
  if (is_hex) text.remove_prefix(2);
  const auto number = model::to_number<int>(text, is_hex ? 16 : 10);
  return number >= 0 ? number : std::nullopt;
}

std::optional<Sighting> read_number(int number, std::string_view line, const ErrorIndex& index) {
  // The driver's numbers never moved.
  static const Pattern driver_api(R"(\bcu[A-Z]|CUDA_SUCCESS|CUresult|(?i:driver ?(?:api )?error))");
  // Caffe's check, and Caffe mostly ran before 10.1.
  static const Pattern old_program(R"(\b4 vs\.? 0)");
  const KnownError* first = index.with_code(number);
  const KnownError* second = index.with_old_code(number);
  if (first != nullptr && first->driver_name && driver_api.is_in(line)) second = nullptr;
  if (first == nullptr || (second != nullptr && (is_obscure(*first) || old_program.is_in(line))))
    std::swap(first, second);
  if (first == nullptr) return std::nullopt;
  Sighting sighting{.subject = Subject(*first)};
  if (second != nullptr) sighting.ambiguity = Ambiguity{number, Subject(*second)};
  return sighting;
}

bool may_have_telling_number(std::string_view line) {
  std::size_t digits = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && is_digit(line[at])) {
      ++digits;
      continue;
    }
    const std::size_t start = at - digits;
    // Not a fraction, nor the milliseconds of a time.
    const bool stands_alone = start == 0 || (line[start - 1] != '.' && line[start - 1] != ',');
    if (digits == 3 && line[start] >= '7' && stands_alone) return true;
    if (digits == 1 && starts_in_either_case(line.substr(start), "0x")) return true;
    digits = 0;
  }
  return false;
}

std::optional<Sighting> find_number(std::string_view line, Mention mention,
                                    const ErrorIndex& index) {
  struct Rule {
    Pattern pattern;
    Mention for_any_number;  // a telling number needs only Mention::kNearby
  };
  static const std::array rules{
      Rule{Pattern(R"((?i)cuda_?success\b.*?\b(?:([1-9]\d*) vs\.? 0\b|0 vs\.? (\d+)))"),
           Mention::kBlamed},
      Rule{Pattern(
               R"((?i)cuda ?(?:runtime|driver|api|rt)? ?(?:error|failure)(?:_t|_enum)?(?: code)?)" +
               kLink + kNumber),
           Mention::kBlamed},
      Rule{Pattern(R"((?i)(?:err(?:or)?[ _]?(?:code|num(?:ber)?)|fail(?:ed|ure) with \w+))" +
                   kLink + kNumber),
           Mention::kNamed},
      Rule{Pattern(R"((?i)(?:err(?:or)?|fail(?:ed|ure)|code|status|result|return(?:ed|s)?|)"
                   R"(\b(?:ret|rc|res)|cuinit(?:\(0?\))?|cuda (?:runtime|driver) \())" +
                   kLink + kNumber),
           Mention::kBlamed},
      // CUDA error at solver.cu:31: 700
      Rule{Pattern(R"((?i)(?:error|fail).*(?:[\d)'"] ?: | [a-z]+ \()(\d{1,3})\)?\.?$)"),
           Mention::kBlamed},
  };
  if (mention == Mention::kNone) return std::nullopt;
  for (const auto& [pattern, for_any_number] : rules) {
    std::string_view rest = line;
    while (const auto digits = pattern.take(rest)) {
      const int number = parse_code(*digits).value_or(0);
      if (is_quantity(rest) || !is_credible(number, mention, for_any_number)) continue;
      if (number == 0) return std::nullopt;  // it succeeded
      if (auto sighting = read_number(number, line, index)) return sighting;
    }
  }
  return std::nullopt;
}

}  // namespace gpufault::explain
