// Memory through the driver API. The codes for virtual memory are those that
// pantheongpu/pantheonsim records from an RTX 3060.
#include <unistd.h>

#include <bit>

#include "tests/emulator/driver_support.h"

namespace {

constexpr size_t kGranule = size_t{2} << 20U;

CUdeviceptr reserve_granules(size_t count) {
  CUdeviceptr address = 0;
  EXPECT_EQ(cuMemAddressReserve(&address, count * kGranule, 0, 0, 0), CUDA_SUCCESS);
  return address;
}

CUmemGenericAllocationHandle create_granules(size_t count) {
  const CUmemAllocationProp properties{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle handle = 0;
  EXPECT_EQ(cuMemCreate(&handle, count * kGranule, &properties, 0), CUDA_SUCCESS);
  return handle;
}

CUresult grant(CUdeviceptr address, size_t bytes,
               CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE) {
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, flags};
  return cuMemSetAccess(address, bytes, &access, 1);
}

EMULATOR_TEST(DriverMemory, MemsetsAndCopiesKeepToTheirRows) {
  new_context();
  CUdeviceptr rows = 0;
  size_t pitch = 0;
  EXPECT_EQ(cuMemAlloc(&rows, 0), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuMemAllocPitch(&rows, &pitch, 6, 2, 4));
  for (const CUdeviceptr row : {rows, rows + pitch}) CU_OK(cuMemsetD16(row, 0x1234, 2));
  std::array<unsigned short, 6> host{};
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = rows,
                           .srcPitch = pitch,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = host.data(),
                           .dstPitch = 6,
                           .WidthInBytes = 6,
                           .Height = 2};
  CU_OK(cuMemcpy2D(&copy));
  EXPECT_EQ(host, (std::array<unsigned short, 6>{0x1234, 0x1234, 0, 0x1234, 0x1234, 0}));
  EXPECT_EQ(cuMemsetD8(rows, 0, (2 * pitch) + 1), CUDA_ERROR_INVALID_VALUE);
}

EMULATOR_TEST(DriverMemory, APointerNamesItsOwnContextWhoseKernelsAloneReachIt) {
  CUcontext owner = new_context();
  const CUdeviceptr cell = new_cell();
  new_context();
  CUcontext named = nullptr;
  CUdeviceptr start = 0;
  CU_OK(cuPointerGetAttribute(static_cast<void*>(&named), CU_POINTER_ATTRIBUTE_CONTEXT, cell + 3));
  CU_OK(cuMemGetAddressRange(&start, nullptr, cell + 3));
  EXPECT_EQ(named, owner);
  EXPECT_EQ(start, cell);
  EXPECT_EQ(cuPointerGetAttribute(static_cast<void*>(&named), CU_POINTER_ATTRIBUTE_CONTEXT, 16),
            CUDA_ERROR_INVALID_VALUE);
  CU_OK(launch_store(load_store_kernel(), cell, 1));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

EMULATOR_TEST(VirtualMemory, MappingsAliasJoinAndOutliveTheirHandles) {
  new_context();
  size_t before = 0;
  size_t now = 0;
  CU_OK(cuMemGetInfo(&before, nullptr));
  const CUdeviceptr base = reserve_granules(3);
  const auto first = create_granules(1);
  const auto second = create_granules(1);
  CUdeviceptr next = base;
  for (const auto handle : {first, second, first}) {
    CU_OK(cuMemMap(next, kGranule, 0, handle, 0));
    next += kGranule;
  }
  for (const auto handle : {first, second}) CU_OK(cuMemRelease(handle));
  EXPECT_EQ(cuMemsetD32(base, 0, 1), CUDA_ERROR_INVALID_VALUE);
  CU_OK(grant(base, 3 * kGranule));
  CU_OK(cuMemsetD32(base + kGranule - 4, 8, 2));
  EXPECT_EQ(read_cell(base + kGranule), 8);
  EXPECT_EQ(read_cell(base + (3 * kGranule) - 4), 8);
  CU_OK(cuMemGetInfo(&now, nullptr));
  EXPECT_EQ(before - now, 2 * kGranule);
  CU_OK(cuMemUnmap(base, 3 * kGranule));
  CU_OK(cuMemGetInfo(&now, nullptr));
  EXPECT_EQ(now, before);
}

EMULATOR_TEST(VirtualMemory, MisuseHasTheCodesOfHardware) {
  CU_OK(cuInit(0));
  CUdeviceptr base = 0;
  EXPECT_EQ(cuMemAddressReserve(&base, 4096, 0, 0, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAddressReserve(&base, -kGranule, 0, 0, 0), CUDA_ERROR_OUT_OF_MEMORY);
  CU_OK(cuMemAddressReserve(&base, 4 * kGranule, 512 * kGranule, 0, 0));
  EXPECT_EQ(base % (512 * kGranule), 0U);
  const auto handle = create_granules(2);
  EXPECT_EQ(cuMemMap(base + 4096, kGranule, 0, handle, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuMemMap(base, kGranule, kGranule, handle, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuMemMap(base, 3 * kGranule, 0, handle, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuMemMap(base, kGranule, 0, 0, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(grant(base, kGranule), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuMemMap(base, 2 * kGranule, 0, handle, 0));
  EXPECT_EQ(cuMemMap(base + kGranule, kGranule, 0, handle, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(grant(base, kGranule), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemUnmap(base + kGranule, kGranule), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAddressFree(base, 4 * kGranule), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuMemUnmap(base, 2 * kGranule));
  CU_OK(cuMemUnmap(base, 2 * kGranule));
  CU_OK(cuMemAddressFree(base, 4 * kGranule));
  EXPECT_EQ(cuMemAddressFree(base, 4 * kGranule), CUDA_ERROR_INVALID_VALUE);
  CU_OK(cuMemRelease(handle));
  EXPECT_EQ(cuMemRelease(handle), CUDA_ERROR_INVALID_VALUE);
}

// Returns how a kernel's store ends, at that offset in two granules of which the first is mapped.
CUresult store_with_access(CUmemAccess_flags flags, size_t offset) {
  new_context();
  const CUdeviceptr base = reserve_granules(2);
  EXPECT_EQ(cuMemMap(base, kGranule, 0, create_granules(1), 0), CUDA_SUCCESS);
  EXPECT_EQ(grant(base, kGranule, flags), CUDA_SUCCESS);
  EXPECT_EQ(launch_store(load_store_kernel(), base + offset, 1), CUDA_SUCCESS);
  return cuCtxSynchronize();
}

EMULATOR_TEST(VirtualMemory, AKernelFaultsBeyondTheMapping) {
  CU_OK(store_with_access(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, kGranule - 4));
  EXPECT_EQ(store_with_access(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, kGranule),
            CUDA_ERROR_ILLEGAL_ADDRESS);
}

EMULATOR_TEST(VirtualMemory, AKernelFaultsWithoutAccess) {
  EXPECT_EQ(store_with_access(CU_MEM_ACCESS_FLAGS_PROT_NONE, 0), CUDA_ERROR_ILLEGAL_ADDRESS);
}

EMULATOR_TEST(VirtualMemory, AKernelFaultsWritingWhatItMayOnlyRead) {
  EXPECT_EQ(store_with_access(CU_MEM_ACCESS_FLAGS_PROT_READ, 0), CUDA_ERROR_ILLEGAL_ADDRESS);
}

EMULATOR_TEST(DriverMemory, AnArrayIsTheSameObjectInBothApis) {
  new_context();
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format{16, 16, 0, 0, cudaChannelFormatKindSigned};
  OK(cudaMallocArray(&array, &format, 2, 2));
  const std::array source{1, 2, 3, 4};
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = source.data(),
                           .srcPitch = 8,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = reinterpret_cast<CUarray>(array),
                           .WidthInBytes = 8,
                           .Height = 2};
  CU_OK(cuMemcpy2D(&copy));
  int last = 0;
  OK(cudaMemcpy2DFromArray(&last, 4, array, 4, 1, 4, 1, cudaMemcpyDefault));
  EXPECT_EQ(last, 4);
}

EMULATOR_TEST(DriverMemory, OnlyThePrimaryContextMapsHostMemoryUnasked) {
  unsigned flags = 0;
  OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, cudaDeviceMapHost);
  new_context();
  OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, 0);
}

}  // namespace
