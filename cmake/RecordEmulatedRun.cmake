# Run by the build, as a script. `list --coverage` counts what the emulator really provokes, yet
# starts no case, so the build records one emulated run. It hides any driver, and a failing case
# does not fail the build: that is for the tests to say.
set(ENV{LD_LIBRARY_PATH} "${root}/lib/gpufault/empty-driver")
file(REMOVE "${out}" "${out}.journal")
execute_process(COMMAND "${root}/bin/gpufault" run --backend emulator --anonymous --out "${out}"
                OUTPUT_QUIET ERROR_QUIET)
