#pragma once

#include <string>

#include "core/system/git.hpp"

// Git LFS keeps a short pointer in the commit, and the file in a store beside git's objects.

namespace benchgate {

bool uses_large_files(const Git& repository, const std::string& commit);

/// Replaces a pointer with its file from the repository's store, and leaves any other file alone. A
/// repository with a remote fetches what it lacks. Throws std::runtime_error if the file cannot be had.
void fill_large_file(const Git& repository, const std::string& commit, const fs::path& file);

/// Does that for every file of a checkout that its attributes give to Git LFS.
void fill_large_files(const Git& repository, const std::string& commit, const Git& checkout);

/// Throws InputError if the working tree has a pointer in place of such a file.
void require_large_files(const Git& repository);

}  // namespace benchgate
