// What the emulator wrote down while a program ran.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpufault {

struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;
  std::string function;  // on the host only
};

struct HostFrame {
  std::string object;
  std::uint64_t offset = 0;
};

struct EmulatorFinding {
  struct Fact {
    std::string label;
    std::string text;
    std::vector<SourcePlace> lines;  // innermost first
    std::vector<HostFrame> frames;   // likewise
  };

  std::string severity;  // "error", "warning" or "note"
  std::string title;
  std::vector<Fact> facts;
};

// The last version of each, in the order in which they arose. A line that a crash cut off is left.
std::vector<EmulatorFinding> parse_findings(std::string_view log);

}  // namespace gpufault
