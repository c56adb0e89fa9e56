#pragma once

// Every thread stores, however many there are.
static __global__ void fill_unguarded(int* array, int value) { array[threadIdx.x] = value; }
