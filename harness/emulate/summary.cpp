#include "harness/emulate/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace gpufault {
namespace {

constexpr std::size_t kMostShown = 30;
constexpr int kLabelWidth = 15;

std::string short_path(const std::string& file) {
  std::error_code no_folder;
  const std::filesystem::path whole = std::filesystem::path(file).lexically_normal();
  const std::string below = whole.lexically_relative(std::filesystem::current_path(no_folder));
  return below.empty() || below.starts_with("..") ? whole.string() : below;
}

class Writer {
 public:
  Writer(SourceFinder& sources, const Terminal& terminal)
      : terminal_(terminal), sources_(sources) {}

  std::string format(const EmulatorFinding& finding) {
    Colour colour = finding.severity == "error" ? Colour::kBad : Colour::kCaution;
    if (finding.severity == "note") colour = Colour::kPlain;
    std::string text =
        "\n" + terminal_.paint(printable(finding.severity + ": " + finding.title), colour) + "\n";
    for (const EmulatorFinding::Fact& fact : finding.facts) {
      text += fmt::format("  {:<{}}{}\n", printable(fact.label), kLabelWidth, printable(fact.text));
      if (const auto place = sources_.place_of(fact)) {
        text += fmt::format(
            "  {:<{}}{}:{}  {}\n", "", kLabelWidth, printable(short_path(place->file)), place->line,
            terminal_.paint(printable(SourceFinder::text_at(*place)), Colour::kFaint));
      } else if (!fact.frames.empty() || fact.label == "fault") {
        lacks_lines_ = true;
      }
    }
    return text;
  }

  [[nodiscard]] bool lacks_lines() const { return lacks_lines_; }

 private:
  const Terminal& terminal_;
  SourceFinder& sources_;
  bool lacks_lines_ = false;
};

std::string tally(const Emulation& emulation) {
  std::string text;
  for (const char* severity : {"error", "warning", "note"}) {
    const std::size_t count = emulation.count(severity);
    if (count == 0) continue;
    text +=
        fmt::format("{}{} {}{}", text.empty() ? "" : ", ", count, severity, count == 1 ? "" : "s");
  }
  if (!emulation.reached_emulator) return "it never called the emulated CUDA runtime";
  return text.empty() ? "nothing found" : text;
}

}  // namespace

std::size_t Emulation::count(const std::string& severity) const {
  return std::ranges::count(findings, severity, &EmulatorFinding::severity);
}

std::string format_summary(const Emulation& emulation, SourceFinder sources,
                           const Terminal& terminal) {
  // Errors come first, so that a flood of notes hides none.
  std::vector<EmulatorFinding> shown;
  for (const char* severity : {"error", "warning", "note"}) {
    std::ranges::copy_if(emulation.findings, std::back_inserter(shown),
                         [&](const EmulatorFinding& finding) {
                           return finding.severity == severity && shown.size() < kMostShown;
                         });
  }
  Writer writer(sources, terminal);
  std::string text;
  for (const EmulatorFinding& finding : shown) text += writer.format(finding);
  if (shown.size() < emulation.findings.size()) {
    text += fmt::format("\n... and {} more\n", emulation.findings.size() - shown.size());
  }
  text += fmt::format("\ngpufault emulate: the program {} on the emulator; {}.\n",
                      emulation.program.describe_end(), tally(emulation));
  std::string notes;
  if (writer.lacks_lines())
    notes += "For source lines, build with -lineinfo -g, and have addr2line on PATH.\n";
  if (!emulation.is_strict)
    notes += "--strict also finds small overruns and races in shared memory.\n";
  notes += "A clean run does not rule out races, and event times are not GPU times.\n";
  return text + terminal.paint(notes, Colour::kFaint);
}

}  // namespace gpufault
