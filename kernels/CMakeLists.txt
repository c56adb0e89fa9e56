# One kernel, built in three ways, for the cases whose mistake is a compiler flag.
add_library(gpufault_kernel_builds STATIC)
set_target_properties(gpufault_kernel_builds PROPERTIES LINKER_LANGUAGE CXX)

function(gpufault_kernel_build name)
  add_library(${name} OBJECT set_flag_builds.cu)
  target_compile_definitions(${name} PRIVATE SET_FLAG=${name})
  target_link_libraries(${name} PRIVATE gpufault_options)
  target_sources(gpufault_kernel_builds PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

gpufault_kernel_build(set_flag_portable)
gpufault_kernel_build(set_flag_sm75_only)
gpufault_kernel_build(set_flag_ptx_only)
target_link_libraries(set_flag_portable PRIVATE gpufault_portable_device_code)
target_compile_options(set_flag_sm75_only PRIVATE --generate-code=arch=compute_75,code=sm_75)
target_compile_options(set_flag_ptx_only PRIVATE --generate-code=arch=compute_75,code=compute_75)
