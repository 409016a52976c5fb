// The whole command line. The Python package runs it too, so that a wheel needs no second binary.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "novikoff/table.h"

namespace novikoff {

// Opens a file that the library cannot read by itself, or returns nothing for any other.
using OtherFiles =
    std::function<std::optional<TableSource>(const std::string&, const FileOptions&)>;

// Returns the exit status. It takes over the process's signals.
int RunProgram(int count, const char* const* words, const OtherFiles& other_files = {});

}  // namespace novikoff
