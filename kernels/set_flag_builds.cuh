// One kernel, which sets *flag to 1, built in three ways.
#pragma once

// NOLINTNEXTLINE(misc-use-internal-linkage): cases launch it from their own files
__global__ void set_flag_portable(int* flag);   // machine code for many GPUs, and PTX
__global__ void set_flag_sm75_only(int* flag);  // -gencode arch=compute_75,code=sm_75
__global__ void set_flag_ptx_only(int* flag);   // -gencode arch=compute_75,code=compute_75
