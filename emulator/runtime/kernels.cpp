#include "emulator/runtime/kernels.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "emulator/align.h"
#include "emulator/device/status.h"
#include "emulator/runtime/modules.h"

namespace gpufault::emulator {
namespace {

namespace model = device_model;

ptx::Extent checked_extent(dim3 size, const std::array<int, 3>& limits) {
  const ptx::Extent extent{size.x, size.y, size.z};
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    require(extent[axis] > 0 && std::cmp_less_equal(extent[axis], limits[axis]),
            cudaErrorInvalidConfiguration);
  }
  return extent;
}

std::vector<std::byte> pack_arguments(const ptx::Code& code, void** arguments) {
  std::vector<std::byte> packed(code.argument_bytes);
  for (const ptx::Parameter& parameter : code.parameters) {
    require(arguments != nullptr);
    std::memcpy(packed.data() + parameter.offset, *arguments++, parameter.bytes);
  }
  return packed;
}

}  // namespace

void load_every_module(Context& context) {
  for (const auto& [host_stub, kernel] : registry().kernels) {
    try {
      context.program(kernel.module->syntax());
    } catch (const Refusal&) {
      continue;
    }
  }
}

ptx::Launch find_kernel(Context& context, const void* function) {
  const auto registered = registry().kernels.find(function);
  require(registered != registry().kernels.end(), cudaErrorInvalidDeviceFunction);
  const auto program = context.program(registered->second.module->syntax());
  const ptx::Kernel* kernel = program->find_kernel(registered->second.name);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  return {.program = program, .kernel = *kernel, .stack_limit = context.settings.stack_limit};
}

ptx::Launch prepare_launch(Context& context, const void* function, const LaunchShape& shape,
                           void** arguments) {
  ptx::Launch launch = find_kernel(context, function);
  const ptx::Code& code = launch.program->code_of(launch.kernel);
  launch.grid = checked_extent(shape.grid, model::kMaxGrid);
  launch.block = checked_extent(shape.block, model::kMaxBlock);
  const std::uint64_t threads = ptx::volume(launch.block);
  require(threads <= model::kMaxThreadsPerBlock, cudaErrorInvalidConfiguration);
  require(threads <= code.max_threads.value_or(threads));

  const auto& raised = context.settings.dynamic_shared_limits;
  const auto limit = raised.find(function);
  require(shape.shared_bytes <= (limit != raised.end() ? limit->second
                                                       : model::kSharedBytesPerBlock -
                                                             launch.kernel.static_shared_bytes));
  launch.dynamic_shared_bytes = shape.shared_bytes;
  launch.arguments = pack_arguments(code, arguments);
  return launch;
}

int resident_blocks(const ptx::Kernel& kernel, std::uint64_t threads, std::size_t shared_bytes) {
  require(threads > 0);
  const std::uint64_t shared =
      std::max<std::uint64_t>(kernel.static_shared_bytes + shared_bytes, 1);
  return static_cast<int>(std::min<std::uint64_t>(
      {model::kMaxBlocksPerMultiprocessor,
       model::kMaxThreadsPerMultiprocessor / align_up(threads, ptx::kWarpSize),
       model::kSharedBytesWithOptIn / shared}));
}

}  // namespace gpufault::emulator
