#include "emulator/ptx/builtins.h"

#include <cstring>

#include "emulator/ptx/lanes.h"
#include "emulator/ptx/warp.h"

namespace gpufault::emulator::ptx {
namespace {

template <typename T>
std::byte* locate(const BuiltinCall& call, const std::vector<Parameter>& parameters,
                  std::size_t index, unsigned lane) {
  if (index >= parameters.size()) throw Unsupported("a built-in function with another signature");
  return call.warp.locate(Space::kLocal, call.frame_base + parameters[index].offset, sizeof(T),
                          lane);
}

template <typename T>
T argument(const BuiltinCall& call, std::size_t index, unsigned lane) {
  T value{};
  std::memcpy(&value, locate<T>(call, call.site.arguments, index, lane), sizeof value);
  return value;
}

std::string text_argument(const BuiltinCall& call, std::size_t index, unsigned lane) {
  std::string text;
  for (auto address = argument<std::uint64_t>(call, index, lane);; ++address) {
    const auto letter = static_cast<char>(*call.warp.locate(Space::kGeneric, address, 1, lane));
    if (letter == '\0') return text;
    text += letter;
  }
}

std::string bracketed(const Extent& index) {
  return "[" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + "]";
}

// __assertfail(expression, file, line, function, character size), in the driver's format.
[[noreturn]] void fail_assertion(const BuiltinCall& call, LaneMask lanes) {
  const auto time = std::chrono::steady_clock::now();
  const Block& block = call.warp.block();
  for_each_lane(lanes, [&](unsigned lane) {
    block.hardware.print_assertion(text_argument(call, 1, lane) + ":" +
                                   std::to_string(argument<std::uint32_t>(call, 2, lane)) + ": " +
                                   text_argument(call, 3, lane) +
                                   ": block: " + bracketed(block.index) +
                                   ", thread: " + bracketed(call.warp.thread_index(lane)) +
                                   " Assertion `" + text_argument(call, 0, lane) + "` failed.\n");
  });
  throw Fault{.kind = FaultKind::kAssert, .time = time};
}

}  // namespace

void call_builtin(const std::string& name, const BuiltinCall& call, LaneMask lanes) {
  if (name == "__assertfail") fail_assertion(call, lanes);
  if (name != "malloc" && name != "free") throw Unsupported("the device function " + name);
  Hardware& hardware = call.warp.block().hardware;
  for_each_lane(lanes, [&](unsigned lane) {
    const auto size_or_address = argument<std::uint64_t>(call, 0, lane);
    if (name == "malloc") {
      const std::uint64_t address = hardware.allocate_on_heap(size_or_address);
      std::memcpy(locate<std::uint64_t>(call, call.site.results, 0, lane), &address,
                  sizeof address);
    } else if (size_or_address != 0) {
      hardware.free_on_heap(size_or_address);
    }
  });
}

}  // namespace gpufault::emulator::ptx
