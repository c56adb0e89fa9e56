// What `emulate` says once the program has ended.
#pragma once

#include <string>
#include <vector>

#include "harness/emulate/findings.h"
#include "harness/emulate/source_finder.h"
#include "harness/report/terminal.h"
#include "harness/runner/process.h"

namespace gpufault {

struct Emulation {
  ProcessResult program;
  bool is_strict = false;
  bool reached_emulator = false;
  std::vector<EmulatorFinding> findings;

  [[nodiscard]] std::size_t count(const std::string& severity) const;
};

std::string format_summary(const Emulation& emulation, SourceFinder sources,
                           const Terminal& terminal);

}  // namespace gpufault
