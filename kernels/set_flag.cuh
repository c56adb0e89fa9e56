#pragma once

static __global__ void set_flag(int* flag) { *flag = 1; }
