#include "measure/workspace/shared_programs.hpp"

#include <set>

#include "core/system/crypto.hpp"
#include "core/util/shell_words.hpp"

namespace benchgate {
namespace {

std::set<std::string> paths_in(const std::string& command) {
  std::set<std::string> paths;
  for (const ShellWords& program : split_programs(command)) {
    for (const ShellWord& word : program) paths.insert(fs::path(word.text).lexically_normal());
  }
  return paths;
}

/// Its options and assignments, such as -O3 and PRECISION=16.
std::set<std::string> settings_in(const std::string& command) {
  std::set<std::string> words = paths_in(command);
  std::erase_if(words, [](const std::string& word) {
    return !word.starts_with('-') && word.find('=') == std::string::npos;
  });
  return words;
}

}  // namespace

SharedPrograms::SharedPrograms(const Suite& builder, const std::vector<const Suite*>& built, fs::path folder)
    : folder_(std::move(folder)) {
  const std::set<std::string> own = paths_in(builder.run);
  for (const Suite* other : built) {
    // nvcc never writes the same bytes twice, so those alone do not show another program.
    if (other->run != builder.run && settings_in(other->build) == settings_in(builder.build)) continue;
    for (const std::string& file : paths_in(other->run)) {
      if (!own.contains(file)) continue;
      if (!digests_.contains(file)) digests_[file] = digest_of(file);
      if (!digests_[file].empty()) watched_.push_back({other, file});
    }
  }
}

std::string SharedPrograms::digest_of(const std::string& file) const {
  std::error_code absent;
  // Sandboxed code may have put a link there.
  const fs::path path = fs::canonical(folder_ / file, absent);
  if (!fs::is_regular_file(path, absent) || !is_within(path, fs::canonical(folder_))) return {};
  constexpr std::uintmax_t largest_read = 1U << 30U;
  const std::uintmax_t size = fs::file_size(path);
  return size > largest_read ? std::to_string(size) : sha256_hex(read_plain_file(path, largest_read));
}

std::vector<SharedPrograms::Replacement> SharedPrograms::replaced() const {
  std::set<std::string> changed;
  for (const auto& [file, digest] : digests_) {
    if (digest_of(file) != digest) changed.insert(file);
  }
  std::vector<Replacement> found = watched_;
  std::erase_if(found, [&](const Replacement& one) { return !changed.contains(one.file); });
  return found;
}

}  // namespace benchgate
