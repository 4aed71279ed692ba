#include "core/util/pattern_index.hpp"

#include <algorithm>
#include <numeric>

namespace benchgate {
namespace {

/// The runs of ordinary characters between a pattern's wildcards. There is one more than there are wildcards.
std::vector<std::string> literal_pieces(std::string_view pattern) {
  std::vector<std::string> pieces(1);
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\' && at + 1 < pattern.size()) {
      pieces.back() += pattern[++at];
    } else if (pattern[at] == '*' || pattern[at] == '?') {
      pieces.emplace_back();
    } else {
      pieces.back() += pattern[at];
    }
  }
  return pieces;
}

std::size_t hash_of(std::string_view piece) {
  return std::hash<std::string_view>{}(piece);
}

}  // namespace

void PatternIndex::add(std::string_view pattern) {
  std::vector<std::string> pieces = literal_pieces(pattern);
  const bool has_wildcards = pieces.size() > 1;
  std::erase(pieces, "");
  if (pieces.empty()) return always_.push_back(count_++);
  // The piece that the fewest patterns share, so that a common prefix does not collect them all.
  const std::string piece = std::ranges::min(pieces, {}, [&](const std::string& one) {
    const auto filed = by_piece_.find(hash_of(one));
    return std::pair(filed == by_piece_.end() ? 0 : filed->second.size(), pattern.size() - one.size());
  });
  by_piece_[hash_of(piece)].push_back(count_++);
  lengths_[piece.size()] |= has_wildcards;
}

std::vector<std::size_t> PatternIndex::candidates(std::string_view name) const {
  // Trying a few patterns costs less than hashing every part of a name.
  constexpr std::size_t few = 16;
  std::vector<std::size_t> found = always_;
  if (count_ <= few) {
    found.resize(count_);
    std::iota(found.begin(), found.end(), 0);
    return found;
  }
  for (const auto& [length, may_be_inside] : lengths_) {
    if (length > name.size() || (length < name.size() && !may_be_inside)) continue;
    for (std::size_t at = 0; at + length <= name.size(); ++at) {
      const auto filed = by_piece_.find(hash_of(name.substr(at, length)));
      if (filed != by_piece_.end()) found.insert(found.end(), filed->second.begin(), filed->second.end());
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace benchgate
