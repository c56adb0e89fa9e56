// Device code that a program loads at run time. The API dates from CUDA 12.8.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/images.h"

#if CUDART_VERSION >= 12080

using namespace gpufault::emulator;

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption* jitOptions,
                                void** jitOptionsValues, unsigned numJitOptions,
                                cudaLibraryOption* libraryOptions, void** /*libraryOptionValues*/,
                                unsigned numLibraryOptions) {
  return with_driver([&] {
    set_output(library, nullptr);
    *library = to_cuda<cudaLibrary_t>(load_library(image_at(code),
                                                   {numJitOptions, jitOptions, jitOptionsValues},
                                                   numLibraryOptions, libraryOptions));
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* fileName,
                                    cudaJitOption* jitOptions, void** jitOptionsValues,
                                    unsigned numJitOptions, cudaLibraryOption* libraryOptions,
                                    void** /*libraryOptionValues*/, unsigned numLibraryOptions) {
  return with_driver([&] {
    set_output(library, nullptr);
    *library = to_cuda<cudaLibrary_t>(load_library(read_image(fileName),
                                                   {numJitOptions, jitOptions, jitOptionsValues},
                                                   numLibraryOptions, libraryOptions));
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return with_driver([&] { destroy<Module>(library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* pKernel, cudaLibrary_t library, const char* name) {
  return with_driver([&] {
    if (name == nullptr) fail(Status::kInvalidValue);
    set_output(pKernel, to_cuda<cudaKernel_t>(object_of<Module>(library)->kernel_handle(
                            name, system().machine, system().handles)));
  });
}

#endif
