#pragma once

namespace novikoff {

// Call before each dispatch. The first call applies NOVIKOFF_SIMD and settles Highway's choice.
void ChooseInstructionSet();

}  // namespace novikoff
