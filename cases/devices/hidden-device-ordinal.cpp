// A job is given card 1 with CUDA_VISIBLE_DEVICES=1, and also told to use device 1. But visible
// cards are numbered again from 0, and there is only one.
#include <cstdlib>
#include <string>

#include "harness/probe/case.h"

const Case kCase{
    .summary = "CUDA_VISIBLE_DEVICES shows one card, and the program asks for device 1",
    .fix = "Count devices within CUDA_VISIBLE_DEVICES, from 0",
    .startup = Startup::kCold,
    .expect = {.errors = {cudaErrorInvalidDevice}},
    .evidence = {Evidence::kDocumented, "CUDA Programming Guide, CUDA_VISIBLE_DEVICES"},
};

void run(Trial& trial) {
  const char* inherited = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string list = inherited != nullptr ? inherited : "0";
  setenv("CUDA_VISIBLE_DEVICES", list.substr(0, list.find(',')).c_str(), 1);

  TRIGGER(cudaSetDevice(trial.fixed() ? 0 : 1));
}
