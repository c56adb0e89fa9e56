// Kernel launches, by <<<>>> or by name.
#include <cstring>
#include <utility>
#include <vector>

#include "emulator/device/kernel_work.h"
#include "emulator/runtime/entry.h"
#include "emulator/runtime/modules.h"

using namespace gpufault::emulator;
namespace model = device_model;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// A stack, since working out one launch's arguments may launch another kernel.
std::vector<Configuration>& pushed_configurations() {
  thread_local std::vector<Configuration> configurations;
  return configurations;
}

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

ptx::Launch prepare_launch(Context& context, const void* function,
                           const Configuration& configuration, void** arguments) {
  const auto registered = registry().kernels.find(function);
  require(registered != registry().kernels.end(), cudaErrorInvalidDeviceFunction);
  ptx::Launch launch{.program = context.program(registered->second.module->syntax()),
                     .grid = checked_extent(configuration.grid, model::kMaxGrid),
                     .block = checked_extent(configuration.block, model::kMaxBlock),
                     .dynamic_shared_bytes = configuration.shared_bytes,
                     .stack_limit = context.stack_limit()};
  const ptx::Kernel* kernel = launch.program->find_kernel(registered->second.name);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  launch.kernel = *kernel;
  const ptx::Code& code = launch.program->code_of(*kernel);

  const std::uint64_t threads = ptx::volume(launch.block);
  require(threads <= model::kMaxThreadsPerBlock, cudaErrorInvalidConfiguration);
  require(threads <= code.max_threads.value_or(threads));
  require(configuration.shared_bytes <= model::kSharedBytesPerBlock - kernel->static_shared_bytes);
  launch.arguments = pack_arguments(code, arguments);
  return launch;
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return with_context([&](Context& context) {
    Stream& queue = stream_of(stream);
    require(&queue.context() == &context, cudaErrorInvalidResourceHandle);
    const Configuration configuration{
        .grid = gridDim, .block = blockDim, .shared_bytes = sharedMem};
    const Ticket done =
        context.submit(queue, kernel_work(prepare_launch(context, func, configuration, args)));
    return system().machine.launches_block ? context.wait_for({done}) : cudaSuccess;
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): nvcc chose these names
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_configurations().push_back(
      {.grid = grid, .block = block, .shared_bytes = shared_bytes, .stream = stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pushed_configurations().empty()) return note_result(cudaErrorMissingConfiguration);
  const Configuration configuration = pushed_configurations().back();
  pushed_configurations().pop_back();
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = configuration.stream;
  return cudaSuccess;
}

// nvcc 13 launches through these two. A kernel's handle is the address of its host stub.
cudaError_t __cudaGetKernel(const void** kernel, const void* host_stub) {
  *kernel = host_stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
