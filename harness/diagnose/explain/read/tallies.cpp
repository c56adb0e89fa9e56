#include "harness/diagnose/explain/read/tallies.h"

#include <algorithm>
#include <utility>

#include "harness/diagnose/explain/read/clues.h"

namespace gpufault::explain {
namespace {

constexpr std::size_t kLinesKept = 5;
// The tables bound CUDA's errors, but a log can make up Xids and statuses without end.
constexpr std::size_t kMostSubjects = 200;

bool settles(const Tally& sure, const Sighting& unsure) {
  const Subject& subject = sure.sighting.subject;
  return !sure.sighting.ambiguity && unsure.ambiguity &&
         (subject == unsure.subject || subject == unsure.ambiguity->other_reading);
}

void merge(const Tally& from, Tally& into) {
  into.count += from.count;
  into.last_line = std::max(into.last_line, from.last_line);
  if (from.lines.front() < into.lines.front()) into.first_text = from.first_text;
  into.clues.insert(into.clues.end(), from.clues.begin(), from.clues.end());
  into.lines.insert(into.lines.end(), from.lines.begin(), from.lines.end());
  std::ranges::sort(into.lines);
  into.lines.resize(std::min(into.lines.size(), kLinesKept));
}

}  // namespace

void Tallies::add(const Sighting& sighting, const LogLine& line, const Passage& passage) {
  auto tally = std::ranges::find_if(tallies_, [&](const Tally& other) {
    return other.sighting.subject == sighting.subject &&
           other.sighting.ambiguity == sighting.ambiguity;
  });
  if (tally == tallies_.end()) {
    if (tallies_.size() >= kMostSubjects && sighting.subject.kind() != FindingKind::kCuda) return;
    tally = tallies_.insert(tally, {.sighting = sighting});
  }
  tally->sighting.origin = std::min(tally->sighting.origin, sighting.origin);
  if (tally->last_line >= line.number) return;
  ++tally->count;
  tally->last_line = line.number;
  if (tally->lines.size() == kLinesKept) return;
  if (tally->lines.empty()) {
    tally->first_text = line.text;
    tally->reporting_call = reporting_call(line, passage);
  }
  tally->lines.push_back(line.number);
  find_clues_beside_error(sighting.subject.advice(), line, passage, tally->clues);
  tally->is_from_pytorch = tally->is_from_pytorch || is_from_pytorch(line, passage);
}

std::vector<Tally> Tallies::settled() const {
  std::vector<Tally> all = tallies_;
  for (Tally& unsure : all) {
    const auto sure = std::ranges::find_if(
        all, [&](const Tally& other) { return settles(other, unsure.sighting); });
    if (sure == all.end()) continue;
    merge(unsure, *sure);
    unsure.count = 0;
  }
  std::erase_if(all, [](const Tally& tally) { return tally.count == 0; });
  // One JSON record may hold many errors, which keep their order.
  std::ranges::stable_sort(all, {}, [](const Tally& tally) {
    return std::pair(tally.lines.front(), tally.sighting.subject.kind());
  });
  return all;
}

}  // namespace gpufault::explain
