#pragma once

#include <vector>

#include "harness/html/markup.h"
#include "harness/report/timeline.h"

namespace gpufault::html {

// Host and device lanes. Time runs downwards, a row to a moment: drawn to scale, a wait of
// milliseconds would hide every call.
Markup timeline_chart(const TrialRecord& trial, const std::vector<Moment>& timeline);

}  // namespace gpufault::html
