#include <exception>
#include <new>

#include "cli/arguments.h"
#include "cli/console.h"
#include "novikoff/error.h"

int main(int count, char** words) {
  using novikoff::Complain;
  novikoff::HandleSignals();
  novikoff::HandleGmpMemory();
  try {
    if (const auto arguments = novikoff::ParseArguments(count, words)) {
      novikoff::CheckOutputs(*arguments);
      arguments->command(*arguments);
    }
    return 0;
  } catch (const novikoff::OptionError& error) {
    Complain(error.message().Text(novikoff::AsFlag) + " (see --help)");
    return 2;
  } catch (const novikoff::Error& error) {
    Complain(error.message().Text(novikoff::AsFlag));
  } catch (const std::bad_alloc&) {
    Complain(
        "out of memory; `train --stream` keeps the rows on disk, for a linear averaged or pla "
        "model");
  } catch (const std::exception& error) {
    Complain(error.what());
  }
  return 1;
}
