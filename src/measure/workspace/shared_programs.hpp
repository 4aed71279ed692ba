#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/project.hpp"
#include "core/system/files.hpp"

namespace benchgate {

/// The files that two suites with different builds both run. All suites share a checkout, so if one's build
/// rewrites such a file, the other would measure the wrong program.
class SharedPrograms {
 public:
  struct Replacement {
    const Suite* loser = nullptr;
    /// As its command names it.
    std::string file;
  };

  /// Before `builder` is built. Commands start in `folder`.
  SharedPrograms(const Suite& builder, const std::vector<const Suite*>& built, fs::path folder);

  /// Afterwards.
  std::vector<Replacement> replaced() const;

 private:
  std::string digest_of(const std::string& file) const;

  fs::path folder_;
  std::vector<Replacement> watched_;
  std::map<std::string, std::string> digests_;
};

}  // namespace benchgate
