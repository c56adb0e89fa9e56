#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "harness/report/terminal.h"

namespace gpufault {

enum class Align : std::uint8_t { kLeft, kRight };

struct Column {
  std::string heading;  // a newline gives it a second row
  Align align = Align::kLeft;
};

struct Cell {
  std::string text;
  Colour colour = Colour::kPlain;
};

using Row = std::vector<Cell>;

// Aligned columns. The cells' text is made printable.
std::string format_table(const std::vector<Column>& columns, std::vector<Row> rows,
                         const Terminal& terminal);

}  // namespace gpufault
