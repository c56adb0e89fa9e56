#include "harness/report/latency_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "harness/compare/cells.h"
#include "harness/model/duration.h"
#include "harness/report/table.h"
#include "harness/wire/workloads.h"

namespace gpufault {
namespace {

constexpr const char* kLegend =
    "Times are medians; 95% CI and IQR are those of fault to report. The twin is the fixed case,\n"
    "timed from the same points until the observer sees it complete. null: the marker was not "
    "seen\n"
    "before the report. unseen: the observer had not noticed within its bound.\n";

Cell time_cell(const std::optional<double>& nanoseconds) {
  return {nanoseconds ? format_duration(*nanoseconds) : "-"};
}

Cell interval_cell(const std::optional<Interval>& interval, double divisor = 1) {
  if (!interval) return {"-"};
  return {format_duration(interval->low / divisor) + " to " +
          format_duration(interval->high / divisor)};
}

std::string reporters_of(const LatencyCell& cell) {
  std::string text;
  for (const auto& [call, count] : cell.reporters) {
    text += (text.empty() ? "" : ", ") + call;
    if (cell.reporters.size() > 1) text += fmt::format(" ({})", count);
  }
  if (cell.false_successes > 0) {
    text += fmt::format("{}{} saw success", text.empty() ? "" : "; ", cell.false_successes);
  }
  return text.empty() ? "-" : text;
}

std::string format_case(const std::vector<LatencyCell>& cells, const Terminal& terminal) {
  std::vector<Summary> summaries;
  summaries.reserve(cells.size());
  for (const LatencyCell& cell : cells) summaries.push_back(summarize(cell.fault_to_report));
  const bool has_p90 =
      std::ranges::any_of(summaries, [](const Summary& one) { return one.p90.has_value(); });
  const bool has_p99 =
      std::ranges::any_of(summaries, [](const Summary& one) { return one.p99.has_value(); });

  std::vector<Column> columns{{"observer"}, {"launch"}, {"schedule"}};
  for (const char* heading : {"samples", "null", "unseen", "fault to\nreport", "95% CI", "IQR"}) {
    columns.push_back({heading, Align::kRight});
  }
  if (has_p90) columns.push_back({"p90", Align::kRight});
  if (has_p99) columns.push_back({"p99", Align::kRight});
  for (const char* heading : {"twin", "launch to\nreport", "twin"})
    columns.push_back({heading, Align::kRight});
  columns.push_back({"reported by"});

  std::vector<Row> rows;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const LatencyCell& cell = cells[index];
    const Summary& summary = summaries[index];
    Row& row = rows.emplace_back(Row{{name_of(cell.settings.observer)},
                                     {name_of(cell.settings.launch)},
                                     {name_of(cell.settings.schedule)},
                                     {std::to_string(cell.fault_to_report.size())},
                                     {std::to_string(cell.fault_to_report.too_fast)},
                                     {std::to_string(cell.fault_to_report.too_slow)},
                                     time_cell(summary.median),
                                     interval_cell(summary.median_interval),
                                     time_cell(summary.interquartile_range)});
    if (has_p90) row.push_back(time_cell(summary.p90));
    if (has_p99) row.push_back(time_cell(summary.p99));
    for (const Samples* other :
         {&cell.marker_to_completion, &cell.launch_to_report, &cell.launch_to_completion}) {
      row.push_back(time_cell(summarize(*other).median));
    }
    row.push_back({reporters_of(cell)});
  }
  return format_table(columns, std::move(rows), terminal);
}

// The first workload of a group is the baseline of the others.
void add_cost_rows(std::vector<Row>& rows, const std::vector<LatencyCell>& cells,
                   std::span<const char* const> group, int operations, const char* unit) {
  std::optional<double> baseline;
  for (const char* name : group) {
    const auto cell = std::ranges::find(cells, name, &LatencyCell::case_name);
    if (cell == cells.end()) continue;
    const Summary summary = summarize(cell->launch_to_completion);
    if (!summary.median) continue;
    if (name == group.front()) baseline = summary.median;
    rows.push_back({{name},
                    {std::to_string(cell->launch_to_completion.size())},
                    time_cell(*summary.median / operations),
                    {unit},
                    interval_cell(summary.median_interval, operations),
                    {baseline ? fmt::format("{:.2f}x", *summary.median / *baseline) : "-"}});
  }
}

const char* times_label(const RunResult& run) {
  return run.environment.backend == Backend::kEmulator ? "emulated times" : "GPU times";
}

}  // namespace

std::string format_latency_tables(const RunResult& run, const Terminal& terminal) {
  const std::vector<LatencyCell> all = cells_of(run);
  std::string text;
  for (const CaseInfo& info : run.cases) {
    std::vector<LatencyCell> cells = all;
    std::erase_if(cells, [&](const LatencyCell& cell) { return cell.case_name != info.name; });
    if (cells.empty()) continue;
    text += fmt::format("{}: {}, with --delay-us {} and --bound-ms {}\n{}\n", printable(info.name),
                        times_label(run), cells.front().settings.delay_us,
                        cells.front().settings.bound_ms, format_case(cells, terminal));
  }
  return text.empty() ? text : text + kLegend;
}

std::string format_cost_table(const RunResult& run, const Terminal& terminal) {
  using namespace workloads;
  const std::vector<LatencyCell> cells = cells_of(run);
  std::vector<Row> rows;
  add_cost_rows(rows, cells, std::array{kUnchecked, kLastErrorEach, kSyncEach, kLaunchBlocking},
                kLaunchCount, "a launch");
  add_cost_rows(rows, cells, std::array{kContextAfterSuccess, kContextAfterFault}, 1, "a context");
  if (rows.empty()) return "";
  return format_table({{std::string("workload (") + times_label(run) + ")"},
                       {"samples", Align::kRight},
                       {"median", Align::kRight},
                       {"for"},
                       {"95% CI", Align::kRight},
                       {"ratio", Align::kRight}},
                      std::move(rows), terminal) +
         "\n";
}

}  // namespace gpufault
