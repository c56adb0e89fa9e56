#pragma once

#include <string>

#include "harness/model/run_result.h"
#include "harness/report/terminal.h"

namespace gpufault {

// One trial for a projector: the source, the timeline, what happened, the fix and the evidence.
std::string format_lesson(const CatalogueEntry& entry, const RunResult& run,
                          const TrialRecord& trial, const Terminal& terminal);

}  // namespace gpufault
