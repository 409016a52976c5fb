#pragma once

namespace novikoff {

// Asks for the start of the heap on huge pages. Faulting it in page by page is a fifth of a run on
// a file of ten megabytes. It changes the whole process, so the library leaves it to the program.
void PrepareHeap();

}  // namespace novikoff
