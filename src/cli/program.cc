#include "cli/program.h"

#include <exception>
#include <new>

#include "base/system.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "novikoff/error.h"

namespace novikoff {

int RunProgram(int count, const char* const* words, const OtherFiles& other_files) {
  HandleSignals();
  HandleGmpMemory();
  ReturnLargeBlocks();
  try {
    if (auto arguments = ParseArguments(count, words)) {
      arguments->other_files = other_files;
      CheckOutputs(*arguments);
      arguments->command(*arguments);
    }
    return 0;
  } catch (const OptionError& error) {
    Complain(error.message().Text(AsFlag) + " (see --help)");
    return 2;
  } catch (const Error& error) {
    Complain(error.message().Text(AsFlag));
  } catch (const std::bad_alloc&) {
    Complain(
        "out of memory; `train --stream` keeps the rows on disk, for a linear averaged or pla "
        "model");
  } catch (const std::exception& error) {
    Complain(error.what());
  }
  return 1;
}

}  // namespace novikoff
