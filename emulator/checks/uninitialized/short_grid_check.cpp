#include "emulator/checks/uninitialized/short_grid_check.h"

#include <algorithm>
#include <cstring>

#include "emulator/checks/kernel_findings.h"
#include "emulator/checks/kernel_name.h"
#include "emulator/counted.h"

namespace gpufault::emulator {

namespace {

// Returns the size of what the kernel takes that pointer to point to. It is 0 if the kernel is not
// given the pointer, or if its name does not tell.
std::uint64_t element_bytes_at(std::uint64_t pointer, const ptx::Launch& launch) {
  static constexpr auto kSizes =
      std::to_array<std::pair<std::string_view, std::uint64_t>>({{"char*", 1},
                                                                 {"bool*", 1},
                                                                 {"short*", 2},
                                                                 {"__half*", 2},
                                                                 {"int*", 4},
                                                                 {"float*", 4},
                                                                 {"long*", 8},
                                                                 {"double*", 8},
                                                                 {"float2*", 8},
                                                                 {"float3*", 12},
                                                                 {"float4*", 16}});
  const std::vector<ptx::Parameter>& parameters = launch.kernel->parameters;
  const auto given = std::ranges::find_if(parameters, [&](const ptx::Parameter& parameter) {
    return parameter.bytes == sizeof pointer &&
           std::memcmp(&launch.arguments[parameter.offset], &pointer, sizeof pointer) == 0;
  });
  if (given == parameters.end()) return 0;
  const std::vector<std::string> types = ReadableName(launch.kernel->name).parameters;
  if (types.size() != parameters.size()) return 0;
  const std::string& type = types[given - parameters.begin()];
  const auto* size = std::ranges::find(kSizes, type.substr(type.rfind(' ') + 1),
                                       [](const auto& entry) { return entry.first; });
  return size != kSizes.end() ? size->second : 0;
}

}  // namespace

void ShortGridCheck::follow(const Work& work, GlobalShadow& shadow) {
  constexpr std::size_t kRemembered = 16;
  if (work.as<KernelWork>() != nullptr) recent_kernels_.push_front(work);
  if (recent_kernels_.size() > kRemembered) recent_kernels_.pop_back();
  const auto* copy = work.as<CopyWork>();
  if (copy == nullptr || !copy->to.is_host() || !copy->copy.extent.is_linear()) return;
  const ptx::MemoryRegion& from = copy->from.region;
  const auto is_written = [&](std::uint64_t offset) {
    ShadowByte byte;
    shadow.with_bytes(
        [&](const ShadowMemory& bytes) { bytes.read(from.begin + offset, {&byte, 1}); });
    return byte.poison == 0;
  };
  if (from.size == 0 || is_written(from.size - 1)) return;
  for (const Work& kernel : recent_kernels_) {
    const ptx::Launch& launch = kernel.as<KernelWork>()->launch;
    const std::uint64_t threads = ptx::volume(launch.grid) * ptx::volume(launch.block);
    const std::uint64_t element = element_bytes_at(from.begin, launch);
    const std::uint64_t end = threads * element;
    // A few threads may well be meant to fill the start of a larger buffer.
    if (element == 0 || threads < ptx::kWarpSize || end >= from.size) continue;
    if (!is_written(end - 1) || is_written(end)) continue;
    publish_once(
        {.kind = Finding::Kind::kUninitialized,
         .severity = Finding::Severity::kWarning,
         .title = "the last " + std::to_string((from.size / element) - threads) + " of " +
                  counted(from.size / element, "element") +
                  " were never written, and reach the host",
         .facts = {{.label = "launch",
                    .text = launch_text(launch) + ", which has " + counted(threads, "thread"),
                    .call = kernel.origin,
                    .role = wire::Role::kLaunch},
                   {.label = "copied by", .text = work.origin->name, .call = work.origin},
                   {.label = "likely cause",
                    .text = "too few blocks; round up, as in (n + threads - 1) / threads"}}});
    return;
  }
}

}  // namespace gpufault::emulator
