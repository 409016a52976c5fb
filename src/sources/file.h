#pragma once

#include <filesystem>

#include "sources/bytes/chunks.h"

namespace novikoff {

// Throws FileError. A slip in a test file's name should not cost a whole run.
void RequireReadable(const std::filesystem::path& path);

// A file that is no table. It may be compressed, or alone in a zip archive.
ChunkReader OpenText(const std::string& path, const std::string& encoding);

}  // namespace novikoff
