#include "emulator/ptx/race_detector.h"

#include <algorithm>
#include <span>

#include "emulator/ptx/lane_mask.h"

namespace gpufault::emulator::ptx {
namespace {

using Touch = RaceDetector::Touch;

bool is_harmless(const Touch& write, const Touch& later) {
  return write.kind == later.kind &&
         (write.kind == Access::Kind::kAtomic || write.value == later.value);
}

}  // namespace

std::optional<Touch> RaceDetector::note(Touch touch, std::uint64_t offset, std::uint64_t bytes) {
  touch.time = now_;
  std::optional<Touch> rival;
  for (History& history : std::span(bytes_).subspan(offset, bytes)) {
    if (is_unordered(history.write, touch) && !is_harmless(history.write, touch)) {
      rival = history.write;
    }
    if (touch.kind == Access::Kind::kRead) {
      remember_read(history, touch);
      continue;
    }
    for (const Touch& read : history.reads) {
      if (is_unordered(read, touch)) rival = read;
    }
    history.write = touch;
  }
  return rival;
}

// The second reader is from another warp where there is one, since __syncwarp cannot order those.
void RaceDetector::remember_read(History& history, const Touch& read) const {
  auto& [latest, other] = history.reads;
  const bool other_is_foreign =
      other.time >= barrier_time_ && other.thread / kWarpSize != read.thread / kWarpSize;
  if (latest.thread != read.thread && !other_is_foreign) other = latest;
  latest = read;
}

bool RaceDetector::is_unordered(const Touch& earlier, const Touch& later) const {
  if (earlier.time < barrier_time_ || earlier.thread == later.thread) return false;
  const std::uint32_t warp = later.thread / kWarpSize;
  return earlier.thread / kWarpSize != warp ||
         earlier.time >= warps_[warp][later.thread % kWarpSize][earlier.thread % kWarpSize];
}

void RaceDetector::synchronize_lanes(std::size_t warp, LaneMask lanes) {
  Clocks& clocks = warps_[warp];
  Clocks::value_type joint{};
  for_each_lane(lanes, [&](unsigned lane) {
    std::ranges::transform(joint, clocks[lane], joint.begin(), std::ranges::max);
  });
  ++now_;
  for_each_lane(lanes, [&](unsigned lane) { joint[lane] = now_; });
  for_each_lane(lanes, [&](unsigned lane) { clocks[lane] = joint; });
}

}  // namespace gpufault::emulator::ptx
