// Modules, which belong to one context, and libraries, which belong to none.
#include <algorithm>
#include <string>
#include <vector>

#include "emulator/api/driver/entry.h"
#include "emulator/api/images.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

void load_module(CUmodule* out, Context& context, std::string_view image,
                 const JitOptions& options = {}) {
  set_output(out, nullptr);
  const std::shared_ptr<Module> module = compile_image(image, options);
  ModuleInContext& instance = context.modules.instance(*module);
  instance.can_be_unloaded = true;
  *out = to_cuda<CUmodule>(instance);
}

std::shared_ptr<ModuleInContext> live_module(CUmodule handle) {
  std::shared_ptr<ModuleInContext> instance = object_of<ModuleInContext>(handle);
  instance->context->require_alive();
  return instance;
}

CUfunction function_in(const ModuleInContext& instance, const std::string& name) {
  return to_cuda<CUfunction>(instance.context->modules.function({instance.module, name}));
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* fname) {
  return with_context([&](Context& context) { load_module(module, context, read_image(fname)); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return with_context([&](Context& context) { load_module(module, context, image_at(image)); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned numOptions,
                            CUjit_option* options, void** optionValues) {
  return with_context([&](Context& context) {
    load_module(module, context, image_at(image), {numOptions, options, optionValues});
  });
}

CUresult cuModuleUnload(CUmodule hmod) {
  return with_driver([&] {
    const std::shared_ptr<ModuleInContext> instance = live_module(hmod);
    require(instance->can_be_unloaded, Status::kNotPermitted, "the module belongs to a library");
    instance->context->modules.unload(*instance->module);
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return with_driver([&] {
    set_output(mode,
               system().machine.loads_eagerly ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING);
  });
}

CUresult cuModuleGetFunction(CUfunction* hfunc, CUmodule hmod, const char* name) {
  return with_driver([&] {
    if (hfunc == nullptr || name == nullptr) fail(Status::kInvalidValue);
    *hfunc = function_in(*live_module(hmod), name);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* dptr, size_t* bytes, CUmodule hmod, const char* name) {
  return with_driver([&] {
    const std::shared_ptr<ModuleInContext> instance = live_module(hmod);
    describe_variable(*instance->context, *instance->module, name, dptr, bytes);
  });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* code, CUjit_option* jitOptions,
                           void** jitOptionsValues, unsigned numJitOptions,
                           CUlibraryOption* libraryOptions, void** /*libraryOptionValues*/,
                           unsigned numLibraryOptions) {
  return with_driver([&] {
    set_output(library, nullptr);
    *library = to_cuda<CUlibrary>(load_library(image_at(code),
                                               {numJitOptions, jitOptions, jitOptionsValues},
                                               numLibraryOptions, libraryOptions));
  });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return with_driver([&] { destroy<Module>(library); });
}

CUresult cuLibraryGetKernel(CUkernel* pKernel, CUlibrary library, const char* name) {
  return with_driver([&] {
    if (name == nullptr) fail(Status::kInvalidValue);
    set_output(pKernel, to_cuda<CUkernel>(object_of<Module>(library)->kernel_handle(
                            name, system().machine, system().handles)));
  });
}

CUresult cuLibraryGetModule(CUmodule* pMod, CUlibrary library) {
  return with_context([&](Context& context) {
    set_output(pMod, to_cuda<CUmodule>(context.modules.instance(*object_of<Module>(library))));
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* dptr, size_t* bytes, CUlibrary library, const char* name) {
  return with_context([&](Context& context) {
    describe_variable(context, *object_of<Module>(library), name, dptr, bytes);
  });
}
