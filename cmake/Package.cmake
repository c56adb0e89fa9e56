# A relocatable archive of everything that `install` lays down.

install(FILES README.md DESTINATION share/doc/gpufault)
install(DIRECTORY docs DESTINATION share/doc/gpufault)
install(FILES results/result.schema.json DESTINATION share/gpufault)

install(PROGRAMS scripts/gpufault.sbatch DESTINATION share/gpufault)

set(toolkit_version ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME
    gpufault-${PROJECT_VERSION}-cuda${toolkit_version}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
