// What the emulator can tell and a GPU cannot. Each finding goes at once, as a line of JSON, to the
// file that GPUFAULT_EMULATOR_FINDINGS names, so that a crash loses none.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "emulator/diagnosis/call_site.h"
#include "emulator/source_line.h"

namespace gpufault::emulator {

struct Fact {
  std::string label;
  std::string text;
  std::vector<SourceLine> lines;         // in a kernel
  std::shared_ptr<const CallSite> call;  // or on the host
};

struct Finding {
  enum class Severity : std::uint8_t { kError, kWarning, kNote };
  Severity severity = Severity::kError;
  std::string title;
  std::vector<Fact> facts;
  std::uint64_t id = 0;  // given when it is first published
};

bool wants_findings();

// Creates the file, which tells its reader that the emulator was called.
void open_findings();

// A finding that is published again replaces its earlier self.
void publish(Finding& finding);
// Unless one with this title, about the same lines of a kernel, came before.
void publish_once(Finding finding);

// "1 byte", "2 bytes".
std::string counted(std::uint64_t count, const std::string& noun);

}  // namespace gpufault::emulator
