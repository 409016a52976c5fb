// Results go to standard output. Notes, errors and progress go to standard error.
#pragma once

#include <string>
#include <string_view>

#include "cli/arguments.h"
#include "novikoff/context.h"

namespace novikoff {

// Throws FileError if the write fails.
void Print(std::string_view text);
// The same for a file's own lines, which on a terminal are made printable.
void PrintLines(std::string_view text);
// The same, but to standard error if a model or a page goes to standard output.
void PrintResult(std::string_view text, const Arguments& arguments);
void Note(const std::string& text);
void Complain(std::string_view text);

// The user's thread count, the notes, and a progress bar if standard error is a terminal.
Context ConsoleContext(const Arguments& arguments);
void ClearProgress();

// Makes Ctrl-C end the program at once, and a lack of memory in GMP end it with a message.
void HandleSignals();
void HandleGmpMemory();

// Refuses, before any work, to write over an input file or into a folder that is not there.
void CheckOutputs(const Arguments& arguments);

}  // namespace novikoff
