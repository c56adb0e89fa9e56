#include "emulator/core/work/launch.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "emulator/align.h"
#include "emulator/core/work/process.h"

namespace gpufault::emulator {
namespace {

namespace model = device_model;

bool fits(const ptx::Extent& extent, const std::array<int, 3>& limits) {
  return std::ranges::equal(extent, limits, [](std::uint32_t size, int limit) {
    return size > 0 && std::cmp_less_equal(size, limit);
  });
}

void check_shape(const ptx::Launch& launch) {
  const std::uint64_t threads = ptx::volume(launch.block);
  const ptx::LaunchBounds& bounds = launch.kernel->bounds;
  require(fits(launch.grid, model::kMaxGrid), Status::kInvalidConfiguration,
          "a grid has from 1 to (2147483647,65535,65535) blocks");
  require(fits(launch.block, model::kMaxBlock) && threads <= model::kMaxThreadsPerBlock,
          Status::kInvalidConfiguration,
          "a block has from 1 to 1024 threads, and at most 64 along z");
  require(threads <= bounds.max_threads.value_or(threads),
          "the block is larger than the kernel's __launch_bounds__");
  require(launch.block == bounds.required_block.value_or(launch.block),
          "the kernel was compiled for another size of block");
}

// A cluster that no GPU would launch is the program's error. Any other may be the emulator's gap.
void check_cluster(const KernelWork& work, const LoadedKernel& kernel) {
  constexpr ptx::Extent kNone{};
  const ptx::Extent cluster = work.cluster != kNone ? work.cluster : kernel.required_cluster;
  const ptx::LaunchBounds& bounds = kernel.code->bounds;
  require(cluster != kNone || !bounds.needs_cluster, Status::kInvalidClusterSize,
          "the kernel must be launched with a cluster size");
  if (cluster == kNone) return;
  require(ptx::volume(cluster) <= bounds.max_cluster_blocks.value_or(UINT64_MAX),
          Status::kInvalidClusterSize, "the cluster is larger than the kernel's __launch_bounds__");
  require(kernel.required_cluster == kNone || cluster == kernel.required_cluster,
          Status::kInvalidClusterSize, "the kernel requires another size of cluster");
  const auto divides = [](std::uint32_t part, std::uint32_t whole) {
    return part > 0 && whole % part == 0;
  };
  require(std::ranges::equal(cluster, work.launch.grid, divides), Status::kInvalidClusterSize,
          "the grid must be a whole number of clusters");
  require(ptx::volume(cluster) <= (kernel.allows_large_clusters ? 16 : 8),
          Status::kInvalidClusterSize,
          "a cluster has at most 8 blocks, or 16 if non-portable sizes are allowed");
  // PTX for an earlier GPU has no way to tell that it runs in a cluster.
  constexpr int kFirstTargetWithClusters = 90;
  if (ptx::volume(cluster) > 1 && kernel.code->target >= kFirstTargetWithClusters)
    not_emulated("thread block clusters");
}

}  // namespace

void check_launch(const KernelWork& work, const LoadedKernel& kernel) {
  const ptx::Launch& launch = work.launch;
  check_shape(launch);
  if (launch.is_cooperative) {
    const std::uint64_t each =
        resident_blocks(work.context->process.machine.capability, kernel, ptx::volume(launch.block),
                        launch.dynamic_shared_bytes);
    require(ptx::volume(launch.grid) <= each * model::kMultiprocessors,
            Status::kCooperativeLaunchTooLarge,
            "all the blocks of a cooperative launch must fit on the device at once");
  }
  require(launch.dynamic_shared_bytes <= kernel.dynamic_shared_limit,
          "a block has 48 KiB of shared memory, unless cudaFuncSetAttribute raises that");
  check_cluster(work, kernel);
}

std::vector<std::byte> pack_arguments(const ptx::Kernel& kernel, void* const* arguments) {
  std::vector<std::byte> packed(kernel.argument_bytes);
  for (const ptx::Parameter& parameter : kernel.parameters) {
    if (arguments == nullptr || *arguments == nullptr) {
      fail(Status::kInvalidValue, "each of the kernel's parameters needs a pointer to its value");
    }
    std::memcpy(packed.data() + parameter.offset, *arguments++, parameter.bytes);
  }
  return packed;
}

void apply_limits(KernelWork& work) {
  Limits& limits = work.context->settings.limits;
  work.launch.stack_limit = limits.get(Limit::kStackBytes);
  if (work.launch.kernel->uses_heap) limits.fix(Limit::kHeapBytes);
  if (work.launch.kernel->uses_printf) limits.fix(Limit::kPrintfBytes);
}

Status launch_kernel(KernelWork work, Stream& stream) {
  require(&stream.context() == work.context, Status::kInvalidHandle,
          "the stream belongs to another device or context than the current one");
  if (!stream.capture) apply_limits(work);
  submit(stream, {std::move(work)});
  return finish_launch(stream);
}

// PTX has no register counts, so only threads and shared memory limit occupancy.
int resident_blocks(const Capability& capability, const LoadedKernel& kernel, std::uint64_t threads,
                    std::uint64_t dynamic_bytes) {
  require(threads > 0);
  const std::uint64_t max_threads =
      kernel.code->bounds.max_threads.value_or(model::kMaxThreadsPerBlock);
  if (threads > max_threads || dynamic_bytes > kernel.dynamic_shared_limit) return 0;
  const std::uint64_t shared =
      align_up(kernel.code->static_shared_bytes + dynamic_bytes + model::kReservedSharedBytes,
               ptx::SharedLayout::kUnit);

  return static_cast<int>(std::min<std::uint64_t>(
      {static_cast<std::uint64_t>(capability.blocks_per_multiprocessor),
       capability.threads_per_multiprocessor / align_up(threads, ptx::kWarpSize),
       capability.shared_bytes_per_multiprocessor() / shared}));
}

}  // namespace gpufault::emulator
