#include "harness/emulate/findings.h"

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

namespace gpufault {
namespace {

using nlohmann::json;

EmulatorFinding finding_in(const json& record) {
  EmulatorFinding finding{.severity = record.at("severity"), .title = record.at("title")};
  for (const json& entry : record.at("facts")) {
    EmulatorFinding::Fact fact{.label = entry.at("label"), .text = entry.at("text")};
    for (const json& line : entry.at("lines")) {
      fact.lines.push_back({.file = line.at("file"), .line = line.at("line")});
    }
    for (const json& frame : entry.at("frames")) {
      fact.frames.push_back({.object = frame.at("object"), .offset = frame.at("offset")});
    }
    finding.facts.push_back(std::move(fact));
  }
  return finding;
}

}  // namespace

std::vector<EmulatorFinding> parse_findings(std::string_view log) {
  std::vector<EmulatorFinding> findings;
  std::map<std::string, std::size_t> positions;
  std::istringstream lines{std::string(log)};
  for (std::string line; std::getline(lines, line);) {
    try {
      const json record = json::parse(line);
      EmulatorFinding finding = finding_in(record);
      const auto [known, is_new] = positions.emplace(record.at("id"), findings.size());
      if (is_new) findings.emplace_back();
      findings[known->second] = std::move(finding);
    } catch (const json::exception&) {
      continue;
    }
  }
  return findings;
}

}  // namespace gpufault
