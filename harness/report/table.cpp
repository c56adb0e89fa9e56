#include "harness/report/table.h"

#include <algorithm>

namespace gpufault {
namespace {

std::vector<Row> heading_rows(const std::vector<Column>& columns) {
  Row upper;
  Row lower;
  bool needs_upper = false;
  for (const Column& column : columns) {
    const std::size_t newline = column.heading.find('\n');
    const bool is_split = newline != std::string::npos;
    needs_upper = needs_upper || is_split;
    upper.push_back({is_split ? column.heading.substr(0, newline) : "", Colour::kFaint});
    lower.push_back(
        {is_split ? column.heading.substr(newline + 1) : column.heading, Colour::kFaint});
  }
  return needs_upper ? std::vector<Row>{upper, lower} : std::vector<Row>{lower};
}

}  // namespace

std::string format_table(const std::vector<Column>& columns, std::vector<Row> rows,
                         const Terminal& terminal) {
  const std::vector<Row> headings = heading_rows(columns);
  rows.insert(rows.begin(), headings.begin(), headings.end());
  std::vector<std::size_t> widths(columns.size());
  for (Row& row : rows) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      row[index].text = printable(row[index].text);
      widths.at(index) = std::max(widths.at(index), row[index].text.size());
    }
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t index = 0; index < row.size(); ++index) {
      const Cell& cell = row[index];
      const std::string padding(widths[index] - cell.text.size(), ' ');
      const std::string text = cell.text.empty() ? "" : terminal.paint(cell.text, cell.colour);
      line += (columns[index].align == Align::kLeft ? text + padding : padding + text) + "  ";
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

}  // namespace gpufault
