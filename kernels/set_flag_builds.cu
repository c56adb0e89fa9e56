#include "kernels/set_flag_builds.cuh"

#ifndef SET_FLAG
#define SET_FLAG set_flag_portable
#endif

__global__ void SET_FLAG(int* flag) { *flag = 1; }
