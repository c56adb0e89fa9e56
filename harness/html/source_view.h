#pragma once

#include <vector>

#include "harness/html/markup.h"
#include "harness/report/timeline.h"
#include "harness/source/line_diff.h"

namespace gpufault::html {

// Numbered lines, with a note under each that the timeline turns on.
Markup source_view(const source::Listing& listing, const std::vector<Moment>& timeline);

Markup fix_view(const std::vector<source::Hunk>& hunks);

}  // namespace gpufault::html
