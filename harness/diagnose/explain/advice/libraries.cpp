// The statuses of the maths libraries on top of CUDA, and the findings of its tools. llama.cpp and
// CUDA.jl print cuBLAS's description of a status in place of its name.
#include "harness/diagnose/explain/advice/common.h"

namespace gpufault::explain {
namespace {

// A macro, so that patterns can go on from it.
#define GPUFAULT_STATUS R"(CU(?:BLAS|DNN|SOLVER|SPARSE|RAND|TENSOR)_STATUS_)"

constexpr Cause kHalfPrecision{
    "This GPU lacks the data type, such as bfloat16 before Ampere or FP8 before Ada",
    "Use float16 or float32 (--dtype half)",
    on_line("NOT_SUPPORTED.*CUDA_R_(?:16BF|8F|8I)|ARCH_MISMATCH")};

constexpr Cause kAbsentLibrary{
    "The library is not installed, or the loader does not find it",
    "See `ldconfig -p | grep -E 'cudnn|cublas'` and `pip list | grep nvidia`. Install the missing "
    "one, or add its folder to LD_LIBRARY_PATH",
    anywhere("dnn library is not found|could not load dynamic library",
             "DNN library is not found|dynamic library .libcu(?:dnn|blas|solver)")};

constexpr Advice kLibraryAdvice[] = {
    {.signatures = {{{"_status_|cufft_",
                      "(" GPUFAULT_STATUS
                      R"((?:NOT_INITIALIZED|ALLOC\w*?_FAILED)|CUFFT_ALLOC_FAILED))"}},
                    {{"resource allocation failed", "CUDA error: the resource allocation failed"},
                     Origin::kHost,
                     "CUBLAS_STATUS_ALLOC_FAILED"},
                    {{"library was not initialized", "CUDA error: the library was not"},
                     Origin::kHost,
                     "CUBLAS_STATUS_NOT_INITIALIZED"},
                    {{"create cudnn handle", R"(create cudnn handle: (CUDNN_STATUS_\w{1,50}))"}},
                    {{"dnn library initialization failed"}, Origin::kInferred, "cuDNN error"}},
     .meaning = "The library could not set itself up. That may hide an earlier fault.",
     .traits = kMayHideFault,
     .causes = {cause::kNoMemory,
                {"An earlier kernel's assert failed, often on an embedding index or a label",
                 cause::kEarlierFault.step,
                 {},
                 "assert-embedding-index"},
                cause::kMixedLibraries,
                cause::kOldLibrary,
                only_with_clue(kAbsentLibrary),
                {"The driver is older than the library needs",
                 "Update it, or install a build for the CUDA that `nvidia-smi` shows",
                 anywhere("insufficient driver version")}}},
    {.signatures =
         {{{"_status_", "(" GPUFAULT_STATUS R"((?:NOT_SUPPORTED|ARCH_MISMATCH)(?:_[A-Z]+){0,4}))"}},
          {{"functionality is not supported|architectural feature absent",
            "(?:CUDA error|XlaRuntimeError: \\w+): the (?:requested functionality|function "
            "requires)"},
           Origin::kHost,
           "CUBLAS_STATUS_NOT_SUPPORTED"}},
     .meaning = "The library has no kernel for these sizes, types or layouts on this GPU.",
     .causes =
         {{"A tensor is too large: over 2^31 elements, or a batch size over 65535",
           "Print the operands' shapes, and split the batch"},
          {"A tensor is not contiguous, or a dimension is not a multiple that the data type needs",
           "Call .contiguous(), and pad dimensions to multiples of 16. "
           "torch.backends.cudnn.enabled = False avoids cuDNN"},
          cause::kNoMemory,
          kHalfPrecision,
          cause::kOldLibrary,
          cause::kMixedLibraries}},
    {.signatures = {{{"_status_|cufft_",
                      "(" GPUFAULT_STATUS
                      R"((?:BAD_PARAM|INVALID)(?:_[A-Z]+){0,4}|CUFFT_INVALID_[A-Z]{1,20}))"}},
                    {{"unsupported value or parameter"},
                     Origin::kHost,
                     "CUBLAS_STATUS_INVALID_VALUE"},
                    {{"on entry to", R"(On entry to (?:cublas|GEMM_EX).*illegal value)"},
                     Origin::kInferred,
                     "CUBLAS_STATUS_INVALID_VALUE"}},
     .meaning = "The library refused the call's arguments.",
     .causes = {only_with_clue(
                    {"The matrix holds NaNs or infinities, or is too large for the solver",
                     "Check it with isfinite, split the batch, or solve on the CPU",
                     on_line("CUSOLVER")}),
                {"A shape, stride or type is wrong, empty or too large",
                 "Print the operands' shapes and types, and try the same call on the CPU, whose "
                 "message is clearer"},
                cause::kMixedLibraries,
                cause::kOldLibrary}},
    {.signatures = {{{"nvrtc_error_", R"((NVRTC_ERROR_\w{1,50}))"}}},
     .meaning = "A kernel could not be compiled at run time.",
     .causes = {{"Its source has a mistake, or a header is missing",
                 "Read the compiler's log, which usually follows. For CUDA's headers, install the "
                 "toolkit and set CUDA_PATH"},
                cause::kOldLibrary,
                cause::kMixedLibraries}},
    {.name = "profiling not permitted",
     .signatures = {{{"err_nvgpuctrperm|cupti_error_insufficient_priv"}}},
     .meaning = "The driver lets only administrators read the GPU's performance counters.",
     .traits = kBadSetup,
     .causes = {{"The profiler runs as an ordinary user, or in a container without that right",
                 "Use sudo or `docker run --cap-add=SYS_ADMIN`, or put `options nvidia "
                 "NVreg_RestrictProfilingToAdminUsers=0` in /etc/modprobe.d and reboot"}}},
    {.name = "compute-sanitizer hazard",
     .signatures =
         {{{"===== ", GPUFAULT_TOOL_REPORT
            R"((?:warning: )?(?:race reported|potential \w+ hazard|barrier error|uninitialized __))"}}},
     .meaning = "compute-sanitizer saw a race, a bad barrier or a read of unwritten memory. CUDA "
                "itself reports none of these.",
     .causes = {{"Threads share memory with no barrier between the write and the read",
                 "Put __syncthreads() or __syncwarp() between the two accesses",
                 on_line("race|hazard")},
                {"Not every thread reaches a barrier",
                 "Move the barrier out of the branch, and let no thread return before it",
                 on_line("barrier")},
                {"Memory is read before it is written",
                 "Clear it with cudaMemset, or copy the whole input", on_line("uninitialized")}},
     .steps = {"Build with -lineinfo, and fix the first report: later ones often follow from it"}},
    {.signatures = {{{"cufft_internal_error", "(CUFFT_INTERNAL_ERROR)"}}},
     .meaning = "cuFFT could not make or run a plan. That may hide an earlier fault.",
     .traits = kMayHideFault,
     .causes = {{"cuFFT is too old for this GPU, as CUDA 11.7's is for the RTX 40 cards",
                 "Install a build for a newer CUDA version: 11.8 or later"},
                cause::kNoMemory,
                cause::kMixedLibraries,
                cause::kEarlierFault}},
    {.signatures =
         {{{"_status_",
            "(" GPUFAULT_STATUS
            R"((?:[A-Z]+_(?:FAILED|ERROR|FAILURE)(?:_[A-Z]+){0,4}|(?-i:(?:[A-RT-Z]|SUB)[A-Z_]{3,50}))))"}},
          {{"cufft_|optix_error_",
            R"((?-i:(CUFFT_\w{1,20}_(?:FAILED|ERROR)|OPTIX_ERROR_\w{1,50})))"}},
          {{"cublas|launch failed|failed to launch|operation failed|blas support",
            R"(\bcublas\w* (?:runtime |api )?(?:error|fail|returned [1-9]|ran into an error)|Blas \w+ launch failed|CUBLAS_STATUS_SUCCESS \([1-9])"
            R"(|function failed to launch on the GPU|CUDA error: an internal operation failed|failed to create cublas|without BLAS support)"},
           Origin::kInferred,
           "cuBLAS error"},
          {{"cudnn|convolution algorithm|to execute this computation|no algorithm worked|dnn "
            "library|dnn != nullptr",
            R"(\bcudnn\w* (?:runtime |api |launch |frontend )?(?:error|fail|returned [1-9])|CUDNN_STATUS_SUCCESS \([1-9]|Unable to find a valid cuDNN algorithm)"
            R"(|Failed to (?:get|determine best cudnn) convolution algorithm|unable to find an engine to execute|No algorithm worked|RET_CHECK.*dnn != nullptr|DNN library is not found)"},
           Origin::kInferred,
           "cuDNN error"},
          {{"cufft|curand|cusparse|cusolver|nvrtc|optix|gpusolver",
            R"(\b(?:cufft|curand|cusparse|cusolver|nvrtc|optix)\w*:? (?:runtime |api |internal )?(?:error|fail)|CU[A-Z]+_STATUS_SUCCESS \([1-9]|gpusolverDnCreate.*failed)"},
           Origin::kInferred,
           "CUDA library error"}},
     .meaning = "The library's work on the GPU failed. That may hide an earlier fault.",
     .traits = kMayHideFault,
     .causes = {cause::kEarlierFault,
                cause::kNoMemory,
                cause::kOldLibrary,
                cause::kMixedLibraries,
                kAbsentLibrary,
                {"An operand is on another device, of the wrong shape or type, or holds NaNs",
                 "Print each operand's device, shape and type, and check it with isfinite"}}},
};

#undef GPUFAULT_STATUS

}  // namespace

std::span<const Advice> advice_libraries() { return kLibraryAdvice; }

}  // namespace gpufault::explain
