# Programs that check themselves, as a user would run them. --strict must find nothing in them.
set(debug_flags -G)
file(GLOB programs CONFIGURE_DEPENDS *.cu)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  foreach(build IN ITEMS optimised debug)
    add_test(NAME course.${name}.${build}
             COMMAND gpufault emulate --strict --error-exitcode 1 ${${build}_flags}
                     --nvcc-flag=-std=c++20 --nvcc-flag=--extended-lambda
                     --nvcc-flag=-Werror=all-warnings "--nvcc-flag=-I${PROJECT_SOURCE_DIR}" "${program}")
    set_tests_properties(course.${name}.${build} PROPERTIES LABELS course TIMEOUT 600
                         ENVIRONMENT CUDA_VISIBLE_DEVICES=0)
  endforeach()
endforeach()
