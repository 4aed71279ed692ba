#include "verdict/judge/pairing.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/util/units.hpp"
#include "verdict/judge/plain_renames.hpp"

namespace benchgate {
namespace {

using Entry = std::pair<const BenchmarkId, Observed>;

/// A main metric goes by "time" or "value" as its unit says, so a change of unit may change that too.
bool is_main_metric(const std::string& metric) {
  return metric == "time" || metric == "value";
}

bool has_alias(const Entry& entry, const std::string& name) {
  return std::ranges::find(entry.second.aliases, name) != entry.second.aliases.end();
}

bool is_unmeasured(const Entry& entry) {
  return entry.second.values.empty();
}

/// Of two rows of which one has the other's name as an alias.
bool could_be_same(const Entry& a, const Entry& b) {
  const auto& [a_id, b_id] = std::tie(a.first, b.first);
  const bool metrics_agree =
      a_id.metric == b_id.metric || (is_main_metric(a_id.metric) && is_main_metric(b_id.metric));
  if (a_id.suite != b_id.suite || a_id.name == b_id.name || !metrics_agree) return false;
  // A failure has no unit, so it cannot know all the names that a result would have had.
  if (is_unmeasured(a) || is_unmeasured(b)) return true;
  // A history keeps no aliases.
  const auto agrees = [](const Entry& one, const std::string& name) {
    return one.second.aliases.empty() || has_alias(one, name);
  };
  return agrees(a, b_id.name) && agrees(b, a_id.name) &&
         conversion_factor(a.second.metric.unit(), b.second.metric.unit());
}

/// Finds the rows of one side that a row of the other could be.
class AliasIndex {
 public:
  explicit AliasIndex(const Observations& side) {
    for (const Entry& entry : side.benchmarks()) {
      by_name_.emplace(entry.first.name, &entry);
      for (const std::string& alias : entry.second.aliases) by_alias_.emplace(alias, &entry);
    }
  }

  std::set<const Entry*> matches(const Entry& other) const {
    std::set<const Entry*> found;
    const auto add = [&](const Index& index, std::string_view name) {
      for (auto [at, end] = index.equal_range(name); at != end; ++at) {
        if (could_be_same(*at->second, other)) found.insert(at->second);
      }
    };
    add(by_alias_, other.first.name);
    for (const std::string& alias : other.second.aliases) add(by_name_, alias);
    return found;
  }

 private:
  using Index = std::unordered_multimap<std::string_view, const Entry*>;
  Index by_name_;
  Index by_alias_;
};

class Matcher {
 public:
  Matcher(const Observations& previous, const Observations& current)
      : previous_(previous), current_(current) {
    for (const auto& [id, observed] : current.benchmarks())
      by_id_.emplace_hint(by_id_.end(), id, Pairing{id, "", {nullptr, &observed}});
    for (const Entry& entry : previous.benchmarks()) unpaired_.push_back(&entry);
  }

  std::vector<Pairing> pair(const Renames& renames) && {
    // A name can pass to another benchmark when its neighbours change, and then the aliases differ.
    std::erase_if(unpaired_, [&](const Entry* old) { return join_by_id(*old, true); });
    if (!unpaired_.empty()) join_by_aliases();
    std::erase_if(unpaired_, [&](const Entry* old) { return join_by_id(*old, false); });
    for (const Entry* old : unpaired_) {
      const BenchmarkId target = renamed_id(old->first, renames);
      // Another row has taken its name, and a report has no room for two.
      if (const auto taken = by_id_.find(target);
          taken != by_id_.end() && taken->second.observed.previous != nullptr)
        continue;
      join(*old, target, false);
    }
    if (!unpaired_.empty()) join_plain_renames();
    std::vector<Pairing> pairings;
    pairings.reserve(by_id_.size());
    for (auto& [id, pairing] : by_id_) pairings.push_back(std::move(pairing));
    return pairings;
  }

 private:
  bool is_free(const BenchmarkId& id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() && found->second.observed.previous == nullptr;
  }

  Pairing& join(const Entry& old, const BenchmarkId& id, bool by_alias) {
    Pairing& pairing = by_id_[id];
    pairing.id = id;
    pairing.observed.previous = &old.second;
    pairing.same_identity = by_alias && id.name != old.first.name;
    if (id.name != old.first.name) pairing.previous_name = old.first.name;
    return pairing;
  }

  bool join_by_id(const Entry& old, bool aliases_must_agree) {
    const auto found = by_id_.find(old.first);
    if (found == by_id_.end() || found->second.observed.previous != nullptr) return false;
    Sides<const Observed*>& observed = found->second.observed;
    const auto& aliases = old.second.aliases;
    if (aliases_must_agree && !aliases.empty() && aliases != observed.current->aliases) return false;
    observed.previous = &old.second;
    return true;
  }

  void join_by_aliases() {
    const AliasIndex earlier(previous_);
    const AliasIndex later(current_);
    std::erase_if(unpaired_, [&](const Entry* old) {
      const auto matches = later.matches(*old);
      const bool kept_its_name = current_.benchmarks().contains(old->first);
      if (is_unmeasured(*old)) return !kept_its_name && join_recovered(*old, matches);
      if (matches.size() != 1) return false;
      const Entry& match = **matches.begin();
      if (is_unmeasured(match)) return !kept_its_name && join_failed(*old, match);
      if (!is_free(match.first) || earlier.matches(match).size() != 1) return false;
      join(*old, match.first, true);
      return true;
    });
  }

  /// One failure stands for every metric of a benchmark, or every benchmark of a file.
  bool join_failed(const Entry& old, const Entry& failure) {
    if (previous_.benchmarks().contains(failure.first)) return false;
    join(old, old.first, true).observed.current = &failure.second;
    if (is_free(failure.first)) by_id_.erase(failure.first);
    return true;
  }

  bool join_recovered(const Entry& failure, const std::set<const Entry*>& matches) {
    bool joined = false;
    for (const Entry* match : matches) {
      if (!is_free(match->first) || previous_.benchmarks().contains(match->first)) continue;
      join(failure, match->first, true);
      joined = true;
    }
    return joined;
  }

  void join_plain_renames() {
    // By suite and metric: the rows that only that side has.
    std::map<std::pair<std::string, std::string>, Sides<std::vector<Pairing*>>> lonely;
    for (auto& [id, pairing] : by_id_) {
      const auto& [previous, current] = pairing.observed;
      if ((previous == nullptr) != (current == nullptr))
        lonely[{id.suite, id.metric}][previous != nullptr ? Side::previous : Side::current].push_back(
            &pairing);
    }
    for (const auto& [kind, rows] : lonely) {
      if (rows.previous.empty() || rows.current.empty()) continue;
      Sides<std::vector<std::string_view>> names;
      for (const Side side : both_sides) {
        for (const Pairing* row : rows[side]) names[side].push_back(row->id.name);
      }
      for (const auto& [old, fresh] : plain_renames(names.previous, names.current)) {
        Pairing& renamed = *rows.current[fresh];
        const BenchmarkId old_id = rows.previous[old]->id;
        renamed.previous_name = old_id.name;
        renamed.observed.previous = rows.previous[old]->observed.previous;
        by_id_.erase(old_id);
      }
    }
  }

  /// The id itself, if it was removed.
  BenchmarkId renamed_id(const BenchmarkId& id, const Renames& renames) const {
    const auto is_new = [&](const BenchmarkId& other) {
      return is_free(other) && !previous_.benchmarks().contains(other);
    };
    for (std::string& name : new_names(renames, id.name)) {
      if (BenchmarkId target{id.suite, std::move(name), id.metric}; is_new(target)) return target;
    }
    const BenchmarkId other{id.suite, id.name, id.metric == "time" ? "value" : "time"};
    return is_main_metric(id.metric) && is_new(other) ? other : id;
  }

  const Observations& previous_;
  const Observations& current_;
  std::map<BenchmarkId, Pairing> by_id_;
  std::vector<const Entry*> unpaired_;
};

}  // namespace

std::vector<Pairing> pair_up(const Observations& previous, const Observations& current,
                             const Renames& renames) {
  return Matcher(previous, current).pair(renames);
}

}  // namespace benchgate
