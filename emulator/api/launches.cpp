#include "emulator/api/launches.h"

#include <utility>
#include <vector>

#include "emulator/api/call.h"
#include "emulator/api/launch_attributes.h"
#include "emulator/checks/kernel_findings.h"

namespace gpufault::emulator {
namespace {

// The list holds pairs of a name and a value, and ends with null.
std::vector<std::byte> unpack_extra(const ptx::Kernel& kernel, void* const* extra) {
  constexpr std::uint64_t kBufferPointer = 1;
  constexpr std::uint64_t kBufferSize = 2;
  const std::byte* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; *extra != nullptr; extra += 2) {
    if (address_of(*extra) == kBufferPointer) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else {
      require(address_of(*extra) == kBufferSize, "`extra` has a setting with an unknown name");
      size = static_cast<const std::size_t*>(extra[1]);
    }
  }
  if (kernel.argument_bytes == 0) return {};
  if (buffer == nullptr || size == nullptr || *size < kernel.argument_bytes) {
    fail(Status::kInvalidValue, "`extra` needs a buffer that holds all of the kernel's arguments");
  }
  return {buffer, buffer + kernel.argument_bytes};
}

}  // namespace

KernelWork LaunchRules::prepare(KernelWork work, const LaunchShape& shape,
                                const LaunchArguments& arguments) const {
  ptx::Launch& launch = work.launch;
  const LoadedKernel& kernel = find_kernel(*work.context, work.function);
  launch.kernel = kernel.code;
  launch.grid = {shape.grid.x, shape.grid.y, shape.grid.z};
  launch.block = {shape.block.x, shape.block.y, shape.block.z};
  launch.dynamic_shared_bytes = shape.shared_bytes;
  try {
    check_launch(work, kernel);
  } catch (ApiError& error) {
    if (error.code == Status::kInvalidConfiguration) error.code = bad_shape;
    error.reason = launch_text(launch) + ": " + error.reason;
    throw;
  }
  require(arguments.pointers == nullptr || arguments.extra == nullptr,
          "give kernelParams or extra, and not both");
  launch.arguments = arguments.extra != nullptr
                         ? unpack_extra(*launch.kernel, arguments.extra)
                         : pack_arguments(*launch.kernel, arguments.pointers);
  return work;
}

Status LaunchRules::launch(Context& context, const void* function, const LaunchShape& shape,
                           Stream& stream, const LaunchArguments& arguments,
                           std::span<const cudaLaunchAttribute> attributes) const {
  system().captures.forbid_implicit_use(stream);
  KernelWork work{.context = &context, .function = function, .priority = stream.priority};
  for (const cudaLaunchAttribute& attribute : attributes) {
    if (attribute.id != cudaLaunchAttributeIgnore) set_attribute(work, attribute.id, attribute.val);
  }
  work = prepare(std::move(work), shape, arguments);
  const bool is_first = !std::exchange(find_kernel(context, function).is_on_device, true);
  const auto kept = stream.shared_from_this();  // Another thread may destroy it during the wait.
  if (is_first && !stream.capture && !system().machine.loads_eagerly) context.wait_to_load_kernel();
  return launch_kernel(std::move(work), stream);
}

const DeviceName* kernel_behind(const void* handle, const Context* context) {
  if (const auto function = system().handles.find<Function>(from_cuda(handle))) {
    require(context == nullptr || context == function->context, Status::kInvalidHandle,
            "the function was loaded in another context");
    return function.get();
  }
  return system().handles.find<KernelName>(from_cuda(handle)).get();
}

// PTX has no register count, so that stays 0.
cudaFuncAttributes attributes_of(const LoadedKernel& kernel) {
  const ptx::Kernel& code = *kernel.code;
  cudaFuncAttributes all{};
  all.sharedSizeBytes = code.static_shared_bytes;
  all.constSizeBytes = code.constant_bytes;
  all.localSizeBytes = code.local_bytes;
  all.maxThreadsPerBlock =
      static_cast<int>(code.bounds.max_threads.value_or(device_model::kMaxThreadsPerBlock));
  all.ptxVersion = code.target;
  all.binaryVersion = system().machine.capability.architecture();
  all.maxDynamicSharedSizeBytes = static_cast<int>(kernel.dynamic_shared_limit);
  all.preferredShmemCarveout = kernel.shared_carveout_percent;
  all.clusterDimMustBeSet = code.bounds.needs_cluster ? 1 : 0;
  all.requiredClusterWidth = static_cast<int>(kernel.required_cluster[0]);
  all.requiredClusterHeight = static_cast<int>(kernel.required_cluster[1]);
  all.requiredClusterDepth = static_cast<int>(kernel.required_cluster[2]);
  all.clusterSchedulingPolicyPreference = kernel.cluster_policy;
  all.nonPortableClusterSizeAllowed = kernel.allows_large_clusters ? 1 : 0;
  return all;
}

void set_kernel_attribute(LoadedKernel& kernel, int attribute, int value) {
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      if (const int most = system().machine.capability.shared_bytes_with_opt_in;
          value < 0 || std::cmp_greater(kernel.code->static_shared_bytes + value, most)) {
        throw ApiError{.code = Status::kInvalidValue,
                       .reason = "it asks for " + std::to_string(value) +
                                 " bytes, and a block can have " + std::to_string(most) +
                                 " of shared memory, static and dynamic together"};
      }
      kernel.dynamic_shared_limit = value;
      return;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      kernel.shared_carveout_percent = value;
      return;
    case cudaFuncAttributeRequiredClusterWidth:
    case cudaFuncAttributeRequiredClusterHeight:
    case cudaFuncAttributeRequiredClusterDepth:
      require(!kernel.code->bounds.required_cluster, Status::kNotPermitted,
              "the cluster's size was set when the kernel was compiled");
      require(value >= 0);
      kernel.required_cluster.at(attribute - cudaFuncAttributeRequiredClusterWidth) = value;
      return;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      kernel.allows_large_clusters = value != 0;
      return;
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
      require(value >= 0 && value <= cudaClusterSchedulingPolicyLoadBalancing);
      kernel.cluster_policy = value;
      return;
    default:
      fail(Status::kInvalidValue, "a kernel has no such attribute that can be set");
  }
}

int occupancy_of(const LoadedKernel& kernel, int threads, std::size_t dynamic_bytes,
                 unsigned flags) {
  require(threads > 0 && flags <= cudaOccupancyDisableCachingOverride);
  return resident_blocks(system().machine.capability, kernel, threads, dynamic_bytes);
}

}  // namespace gpufault::emulator
