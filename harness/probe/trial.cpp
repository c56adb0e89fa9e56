#include "harness/probe/trial.h"

#include <string>

#include "harness/probe/watcher.h"

namespace gpufault::probe {

void Trial::start_watcher() const {
  if (equipment_.watcher != nullptr) equipment_.watcher->start(*equipment_.marker_flag_on_host);
}

bool Trial::observe() {
  if (error_was_reported()) return false;
  return PROBE_CALL(CallRole::kLater, cudaDeviceSynchronize()) == cudaSuccess;
}

void check_data(bool is_right, std::string_view what) {
  if (trace().data == DataState::kWrong) return;  // keep the first damage
  trace().data = is_right ? DataState::kRight : DataState::kWrong;
  trace().detail.assign(what);
}

void require(bool condition, std::string_view what) {
  if (!condition) stop(wire::Ending::kBroken, "the case requires that " + std::string(what));
}

void skip(std::string_view reason) { stop(wire::Ending::kSkipped, reason); }

}  // namespace gpufault::probe
