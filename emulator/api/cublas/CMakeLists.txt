# Stand-ins for cuBLAS and cuBLASLt. They take their types and their lists of functions from the real
# libraries, so they are built only where those are.
set(GPUFAULT_CUBLAS_ROOT "" CACHE PATH "Holds cuBLAS's include/ and lib/, if the toolkit does not")
set(major ${CUDAToolkit_VERSION_MAJOR})
cmake_path(GET gpufault_runtime_file PARENT_PATH runtime_folder)
set(roots ${GPUFAULT_CUBLAS_ROOT} "${runtime_folder}/..")
find_path(cublas_headers cublasLt.h NO_CACHE NO_DEFAULT_PATH PATHS ${roots} PATH_SUFFIXES include)
find_path(cublas_folder libcublas.so.${major} NO_CACHE NO_DEFAULT_PATH PATHS ${roots} PATH_SUFFIXES lib lib64)
if(NOT cublas_headers OR NOT cublas_folder)
  return()
endif()

add_library(gpufault_product OBJECT product.cu)
target_link_libraries(gpufault_product PUBLIC gpufault_options gpufault_cuda_headers)
target_include_directories(gpufault_product SYSTEM PUBLIC "${cublas_headers}")
# This is set in place of including cublas_v2.h, which in CUDA 12 declares each function for the
# device too.
target_compile_definitions(gpufault_product PUBLIC CUBLASAPI=)
target_compile_options(gpufault_product PRIVATE --generate-code=arch=compute_75,code=compute_75)

# With the real library's SONAME and symbol version, a preloaded copy takes its place entirely.
function(gpufault_cublas_stand_in name)
  set(soname lib${name}.so.${major})
  execute_process(COMMAND "${CMAKE_NM}" --dynamic --defined-only "${cublas_folder}/${soname}"
                  OUTPUT_VARIABLE functions COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T cublas[A-Za-z0-9_]+" functions "${functions}")
  list(TRANSFORM functions REPLACE " T (.+)" "ENTRY_POINT(\\1)\n")
  list(JOIN functions "" functions)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(CONFIGURE OUTPUT "${generated}/exported_functions.h" CONTENT "${functions}")
  configure_file(exports.map.in "${generated}/exports.map" @ONLY)

  set(target gpufault_${name})
  add_library(${target} SHARED missing_functions.cpp ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE "${generated}")
  target_link_libraries(${target} PRIVATE gpufault_product gpufault_emulator gpufault_portable)
  target_link_options(${target} PRIVATE "LINKER:-soname,${soname}"
    "LINKER:--version-script,${generated}/exports.map" "LINKER:-Bsymbolic" "LINKER:--no-undefined")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gpufault-${name} NO_SONAME ON)
  gpufault_optimise(-O0 ${target})
  gpufault_place(${target} lib/gpufault/emulator)
  add_dependencies(emulator ${target})
endfunction()
gpufault_cublas_stand_in(cublas blas.cpp handles.cpp vectors.cu)
target_compile_options(gpufault_cublas PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_75,code=compute_75>)
gpufault_cublas_stand_in(cublasLt blas_lt.cpp)
