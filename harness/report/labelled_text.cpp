#include "harness/report/labelled_text.h"

#include <algorithm>

namespace gpufault {

std::string labelled_text(std::string_view label, std::string_view text, const Terminal& terminal,
                          Colour label_colour, std::string_view bullet) {
  constexpr std::size_t kMargin = 12;
  constexpr std::size_t kWidth = 100;
  const std::size_t room = kWidth - kMargin - bullet.size();
  std::string lines = label.empty() ? "" : terminal.paint(label, label_colour);
  lines.append(kMargin - std::min(label.size(), kMargin - 1), ' ').append(bullet);
  const std::string safe = printable(text);
  std::string_view rest = safe;
  while (rest.size() > room) {
    std::size_t space = rest.rfind(' ', room);
    if (space == std::string_view::npos) space = rest.find(' ');  // a long path stays whole
    if (space == std::string_view::npos) break;
    lines.append(rest.substr(0, space)).append("\n").append(kMargin + bullet.size(), ' ');
    rest.remove_prefix(space + 1);
  }
  return lines.append(rest) + "\n";
}

}  // namespace gpufault
