// Copies and memsets.
#include "emulator/api/driver/entry.h"
#include "emulator/core/memory/array.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

CopyEnd on_device(CUdeviceptr address) {
  return {.address = address, .side = CopyEnd::Side::kDevice};
}

CopyEnd on_host(const void* pointer) {
  return {.address = address_of(pointer), .side = CopyEnd::Side::kHost};
}

CopyEnd pitched_end(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                    size_t pitch, const Position& position) {
  if (type == CU_MEMORYTYPE_ARRAY) return {.position = position, .array = object_of<Array>(array)};
  require(
      type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED,
      "the memory type is unknown");
  CopyEnd end = type == CU_MEMORYTYPE_HOST ? on_host(host) : on_device(device);
  if (type == CU_MEMORYTYPE_UNIFIED) end.side = CopyEnd::Side::kEither;
  end.layout.pitch = pitch;
  end.position = position;
  return end;
}

Copy pitched_copy(const CUDA_MEMCPY2D* p) {
  if (p == nullptr) fail(Status::kInvalidValue);
  // The driver has no error of its own for a bad pitch.
  const auto fits = [&](CUmemorytype type, size_t pitch) {
    return p->Height <= 1 || type == CU_MEMORYTYPE_ARRAY || pitch >= p->WidthInBytes;
  };
  require(fits(p->dstMemoryType, p->dstPitch) && fits(p->srcMemoryType, p->srcPitch),
          "a pitch is less than the width");
  return {pitched_end(p->dstMemoryType, p->dstHost, p->dstDevice, p->dstArray, p->dstPitch,
                      {p->dstXInBytes, p->dstY}),
          pitched_end(p->srcMemoryType, p->srcHost, p->srcDevice, p->srcArray, p->srcPitch,
                      {p->srcXInBytes, p->srcY}),
          {p->WidthInBytes, p->Height}};
}

CUresult copy_now(const Copy& copy, const char* name = __builtin_FUNCTION()) {
  return with_driver([&] { return copy_synchronously(copy, live_stream(nullptr)); }, name);
}

CUresult copy_later(const Copy& copy, CUstream stream, const char* name = __builtin_FUNCTION()) {
  return with_driver([&] { return copy_asynchronously(copy, live_stream(stream)); }, name);
}

template <typename Element>
Memset memset_of(CUdeviceptr address, Element value, size_t count) {
  return {.address = address,
          .value = value,
          .extent = {saturating_product(count, sizeof value)},
          .element_bytes = sizeof value};
}

CUresult set_now(const Memset& memset, const char* name = __builtin_FUNCTION()) {
  return with_driver([&] { return set_synchronously(memset, live_stream(nullptr)); }, name);
}

CUresult set_later(const Memset& memset, CUstream stream, const char* name = __builtin_FUNCTION()) {
  return with_driver([&] { set_asynchronously(memset, live_stream(stream)); }, name);
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount) {
  return copy_now({{dst}, {src}, {ByteCount}});
}
PER_THREAD_VARIANT(cuMemcpy, _ptds)

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream) {
  return copy_later({{dst}, {src}, {ByteCount}}, hStream);
}
PER_THREAD_VARIANT(cuMemcpyAsync, _ptsz)

CUresult cuMemcpyHtoD(CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount) {
  return copy_now({on_device(dstDevice), on_host(srcHost), {ByteCount}});
}
PER_THREAD_VARIANT(cuMemcpyHtoD, _ptds)

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount,
                           CUstream hStream) {
  return copy_later({on_device(dstDevice), on_host(srcHost), {ByteCount}}, hStream);
}
PER_THREAD_VARIANT(cuMemcpyHtoDAsync, _ptsz)

CUresult cuMemcpyDtoH(void* dstHost, CUdeviceptr srcDevice, size_t ByteCount) {
  return copy_now({on_host(dstHost), on_device(srcDevice), {ByteCount}});
}
PER_THREAD_VARIANT(cuMemcpyDtoH, _ptds)

CUresult cuMemcpyDtoHAsync(void* dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  return copy_later({on_host(dstHost), on_device(srcDevice), {ByteCount}}, hStream);
}
PER_THREAD_VARIANT(cuMemcpyDtoHAsync, _ptsz)

CUresult cuMemcpyDtoD(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount) {
  return copy_now({on_device(dstDevice), on_device(srcDevice), {ByteCount}});
}
PER_THREAD_VARIANT(cuMemcpyDtoD, _ptds)

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  return copy_later({on_device(dstDevice), on_device(srcDevice), {ByteCount}}, hStream);
}
PER_THREAD_VARIANT(cuMemcpyDtoDAsync, _ptsz)

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* pCopy) {
  return with_driver([&] { return copy_synchronously(pitched_copy(pCopy), live_stream(nullptr)); });
}
PER_THREAD_VARIANT(cuMemcpy2D, _ptds)

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* pCopy, CUstream hStream) {
  return with_driver(
      [&] { return copy_asynchronously(pitched_copy(pCopy), live_stream(hStream)); });
}
PER_THREAD_VARIANT(cuMemcpy2DAsync, _ptsz)

CUresult cuMemsetD8(CUdeviceptr dstDevice, unsigned char uc, size_t N) {
  return set_now(memset_of(dstDevice, uc, N));
}
PER_THREAD_VARIANT(cuMemsetD8, _ptds)

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
  return set_later(memset_of(dstDevice, uc, N), hStream);
}
PER_THREAD_VARIANT(cuMemsetD8Async, _ptsz)

CUresult cuMemsetD16(CUdeviceptr dstDevice, unsigned short us, size_t N) {
  return set_now(memset_of(dstDevice, us, N));
}
PER_THREAD_VARIANT(cuMemsetD16, _ptds)

CUresult cuMemsetD32(CUdeviceptr dstDevice, unsigned ui, size_t N) {
  return set_now(memset_of(dstDevice, ui, N));
}
PER_THREAD_VARIANT(cuMemsetD32, _ptds)

CUresult cuMemsetD32Async(CUdeviceptr dstDevice, unsigned ui, size_t N, CUstream hStream) {
  return set_later(memset_of(dstDevice, ui, N), hStream);
}
PER_THREAD_VARIANT(cuMemsetD32Async, _ptsz)
