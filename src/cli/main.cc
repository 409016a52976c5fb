#include "cli/program.h"

int main(int count, char** words) { return novikoff::RunProgram(count, words); }
