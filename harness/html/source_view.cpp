#include "harness/html/source_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/html/widgets.h"

namespace gpufault::html {
namespace {

std::string text_of(const source::Line& line) {
  return fmt::format("{}", fmt::join(line.rows, "\n"));
}

// The style sheet draws the gutter, so that it is not copied with the code.
Markup row(std::string_view classes, std::string_view gutter, std::string_view text) {
  return Tag("span", classes).set("data-gutter", gutter)(text, "\n");
}

}  // namespace

Markup source_view(const source::Listing& listing, const std::vector<Moment>& timeline) {
  Markup rows;
  int number = 0;
  for (const source::Line& line : listing.lines) {
    const std::string gutter = std::to_string(++number);
    const Moment* moment = moment_to_point_at(timeline, number);
    if (moment == nullptr) {
      rows += row(line.is_comment ? "faint" : "", gutter, text_of(line));
      continue;
    }
    const std::string tone = moment->part == Part::kCause ? "caution" : "bad";
    const std::string indent(line.rows.front().find_first_not_of(' '), ' ');
    rows += row("marked " + tone, gutter, text_of(line));
    rows += row("marked pointer " + tone, "", indent + "▲ " + pointer_text(*moment));
  }
  return scroller("Source", Tag("pre", "listing")(rows));
}

Markup fix_view(const std::vector<source::Hunk>& hunks) {
  // In the order of Edit.
  constexpr std::array kClasses{"faint", "marked bad", "marked good"};
  constexpr std::array kSigns{"", "−", "+"};
  Markup rows;
  for (const source::Hunk& hunk : hunks) {
    if (!rows.empty()) rows += row("faint", "⋮", "");
    for (const auto& [edit, line] : hunk) {
      const auto kind = static_cast<std::size_t>(edit);
      rows += row(kClasses.at(kind), kSigns.at(kind), text_of(line));
    }
  }
  return rows.empty() ? rows : scroller("The fix", Tag("pre", "listing")(rows));
}

}  // namespace gpufault::html
