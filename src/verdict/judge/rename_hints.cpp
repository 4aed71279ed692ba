#include "verdict/judge/rename_hints.hpp"

#include <algorithm>
#include <set>

#include "core/model/policy.hpp"
#include "core/util/glob.hpp"

namespace benchgate {
namespace {

using IdSet = std::set<BenchmarkId>;

/// How many bytes two names share at the start, and then at the end.
struct Overlap {
  Overlap(std::string_view a, std::string_view b)
      : start(static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin())) {
    const std::size_t room = std::min(a.size(), b.size());
    while (end < room && a[a.size() - 1 - end] == b[b.size() - 1 - end]) ++end;
    total = std::min(start + end, room);
  }

  std::size_t start;
  std::size_t end = 0;
  std::size_t total = 0;
};

/// Renames that turn `from` into `to`, the most specific first. Stars stand for whole parts of a name.
std::vector<Rename> candidate_renames(std::string_view from, std::string_view to) {
  const Overlap overlap(from, to);
  std::vector<Rename> candidates{{escape_glob(from), escape_glob(to)}};
  const auto slash_after = from.find('/', from.size() - overlap.end);
  const std::size_t tail = slash_after == std::string_view::npos ? 0 : from.size() - slash_after - 1;
  const auto slash_before = from.substr(0, overlap.start).rfind('/');
  const std::size_t head = slash_before == std::string_view::npos ? 0 : slash_before;

  const auto add = [&](std::size_t shared_head, std::size_t shared_tail) {
    if (shared_head + shared_tail == 0 || shared_head + shared_tail > std::min(from.size(), to.size()))
      return;
    const auto pattern = [&](std::string_view name) {
      const auto middle = name.substr(shared_head, name.size() - shared_head - shared_tail);
      return (shared_head > 0 ? "*" : "") + escape_glob(middle) + (shared_tail > 0 ? "*" : "");
    };
    candidates.push_back({pattern(from), pattern(to)});
  };
  add(0, tail);
  add(head, 0);
  add(head, tail);
  add(0, overlap.end);
  add(overlap.start, 0);
  return candidates;
}

std::vector<std::pair<BenchmarkId, BenchmarkId>> pairs_made(const Rename& rename, const IdSet& removed,
                                                            const IdSet& added) {
  std::vector<std::pair<BenchmarkId, BenchmarkId>> pairs;
  for (const BenchmarkId& id : removed) {
    const auto name = renamed(rename, id.name);
    if (!name) continue;
    if (const auto found = added.find({id.suite, *name, id.metric}); found != added.end()) {
      pairs.emplace_back(id, *found);
    }
  }
  return pairs;
}

/// The few new names that look most like this one.
std::vector<std::string_view> lookalikes(const BenchmarkId& id, const IdSet& added) {
  constexpr std::size_t most = 3;
  std::vector<std::pair<double, std::string_view>> ranked;
  for (const BenchmarkId& other : added) {
    if (other.suite != id.suite || other.metric != id.metric) continue;
    const std::size_t shared = Overlap(id.name, other.name).total;
    if (3 * shared < std::min(id.name.size(), other.name.size())) continue;
    ranked.emplace_back(-double(shared) / double(id.name.size() + other.name.size()), other.name);
  }
  std::ranges::sort(ranked);
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) names.push_back(ranked[i].second);
  return names;
}

}  // namespace

std::vector<Rename> suggest_renames(std::span<const Row> rows) {
  constexpr std::size_t most_suggestions = 5;
  constexpr std::size_t most_attempts = 20;
  IdSet removed;
  IdSet added;
  for (const Row& row : rows) {
    if (row.verdict == Verdict::removed) removed.insert(row.id);
    if (!row.status.previous) added.insert(row.id);
  }
  std::vector<Rename> suggestions;
  for (std::size_t attempt = 0;
       attempt < most_attempts && !removed.empty() && suggestions.size() < most_suggestions; ++attempt) {
    const BenchmarkId id = *removed.begin();
    Rename best;
    std::vector<std::pair<BenchmarkId, BenchmarkId>> best_pairs;
    for (const auto name : lookalikes(id, added)) {
      for (const Rename& rename : candidate_renames(id.name, name)) {
        auto pairs = pairs_made(rename, removed, added);
        if (pairs.size() <= best_pairs.size()) continue;
        best = rename;
        best_pairs = std::move(pairs);
      }
    }
    if (!best_pairs.empty()) suggestions.push_back(best);
    removed.erase(id);
    for (const auto& [from, to] : best_pairs) {
      removed.erase(from);
      added.erase(to);
    }
  }
  return suggestions;
}

}  // namespace benchgate
