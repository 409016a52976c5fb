#include <hwy/highway.h>

#include "cli/program.h"

#if HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH <= 3
#include <hwy/nanobenchmark.h>

// This Highway calibrates a timer as it loads, for benchmarks that we do not run. That would be
// half of a small command's time, so the loader finds this function in place of Highway's.
uint64_t hwy::platform::TimerResolution() { return 1; }
#endif

int main(int count, char** words) { return novikoff::RunProgram(count, words); }
