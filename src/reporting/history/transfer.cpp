#include "reporting/history/transfer.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/formats/action_entry.hpp"
#include "core/util/timestamp.hpp"
#include "reporting/render/csv_text.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/history.hpp"
#include "reporting/store/results.hpp"

namespace benchgate {
namespace {

/// Dates interleave the sets, but never reorder one: clocks run backwards in real files.
std::vector<store::UnplacedCommit> commits_in(const ActionData& data) {
  std::vector<store::UnplacedCommit> commits;
  for (const ActionSet& set : data.sets) {
    std::int64_t seen_at = 0;
    for (const ActionEntry& entry : set.entries) {
      seen_at = std::max(seen_at + 1, entry.date);
      commits.push_back({entry.commit, seen_at});
    }
  }
  std::ranges::stable_sort(commits, {}, &store::UnplacedCommit::seen_at);
  return commits;
}

bool is_chosen(const std::string& wanted, const std::string& name) {
  return wanted.empty() || wanted == name;
}

/// Calls `use` with each chosen testbed's results for each commit of the default branch, oldest first.
void for_each_measurement(const store::Database& database, const ExportChoice& choice,
                          const std::function<void(const Commit&, const ResultSet&)>& use) {
  constexpr std::size_t batch_length = 200;
  const auto commits = store::measured_mainline(database, choice.repository.id);
  for (const std::string& testbed : store::list_testbeds(database, choice.repository.id)) {
    for (std::size_t first = 0; first < commits.size() && is_chosen(choice.testbed, testbed);
         first += batch_length) {
      const auto batch = std::span(commits).subspan(first, std::min(batch_length, commits.size() - first));
      auto sets = store::load_results(database, {choice.repository.id, testbed}, batch);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        std::erase_if(sets[i].benchmarks,
                      [&](const Result& result) { return !is_chosen(choice.suite, result.id.suite); });
        use(batch[i], sets[i]);
      }
    }
  }
}

class SetCollector {
 public:
  struct Set {
    std::string suite;
    std::string testbed;
    std::vector<ActionEntry> entries;
    std::set<std::string> imported_commits;
  };

  Set& of(const std::string& suite, const std::string& testbed) {
    const auto [place, is_new] = places_.try_emplace({suite, testbed}, sets_.size());
    if (is_new) sets_.push_back({suite, testbed});
    return sets_[place->second];
  }

  /// A set's name has its testbed only if it came that way, or another testbed has the same suite.
  std::vector<ActionSet> finish(const std::string& repository_url) {
    std::vector<ActionSet> finished;
    for (Set& set : sets_) {
      const bool came_named =
          !set.imported_commits.empty() && set.entries.front().results.testbed.name == set.testbed;
      const bool named = came_named || std::ranges::count(sets_, set.suite, &Set::suite) > 1;
      for (std::size_t i = 0; i < set.entries.size(); ++i) {
        ActionEntry& entry = set.entries[i];
        if (!entry.json.empty()) continue;
        if (!named) entry.results.testbed.name.clear();
        write_action_entry(entry, i > 0 ? &set.entries[i - 1] : nullptr, repository_url);
      }
      finished.push_back({action_set_name(set.suite, named ? set.testbed : ""), std::move(set.entries)});
    }
    return finished;
  }

 private:
  std::vector<Set> sets_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

}  // namespace

std::size_t import_history(store::Database& database, const std::string& repository,
                           const std::string& testbed, const ActionData& data) {
  std::size_t added = 0;
  database.write([&] {
    const store::Id id = store::ensure_repository(database, repository).id;
    store::set_web_url(database, id, data.repository_url, data.last_update);
    store::add_unplaced_commits(database, id, commits_in(data));
    for (const ActionSet& set : data.sets)
      added += store::import_entries(database, id, set.testbed().empty() ? testbed : set.testbed(),
                                     set.suite(), set.entries);
  });
  return added;
}

ActionData export_history(const store::Database& database, const ExportChoice& choice) {
  ActionData data{choice.repository.last_update, choice.repository.web_url};
  SetCollector sets;
  for (const store::ImportedEntry& imported : store::list_imported_entries(database, choice.repository.id)) {
    if (!is_chosen(choice.testbed, imported.testbed) || !is_chosen(choice.suite, imported.suite)) continue;
    SetCollector::Set& set = sets.of(imported.suite, imported.testbed);
    set.imported_commits.insert(set.entries.emplace_back(parse_action_entry(imported.json)).commit.id);
  }
  for_each_measurement(database, choice, [&](const Commit& commit, const ResultSet& results) {
    for (const Result& result : results.benchmarks) {
      SetCollector::Set& set = sets.of(result.id.suite, results.testbed.name);
      if (set.imported_commits.contains(commit.id)) continue;
      if (set.entries.empty() || set.entries.back().commit.id != commit.id)
        set.entries.push_back(
            {.commit = commit, .date = 1000 * commit.committed_at, .results = {.testbed = results.testbed}});
      set.entries.back().results.benchmarks.push_back(result);
      data.last_update = std::max(data.last_update, set.entries.back().date);
    }
  });
  data.sets = sets.finish(data.repository_url);
  return data;
}

std::string export_csv(const store::Database& database, const ExportChoice& choice) {
  std::string text = "commit,committed_at,subject,testbed,suite,name,metric,value,unit\r\n";
  for_each_measurement(database, choice, [&](const Commit& commit, const ResultSet& results) {
    for (const Result& result : results.benchmarks) {
      text += fmt::format("{},{},{},{},{},{},{},{},{}\r\n", csv_text(commit.id),
                          timestamp(commit.committed_at), csv_text(commit.subject),
                          csv_text(results.testbed.name), csv_text(result.id.suite), csv_text(result.id.name),
                          csv_text(result.id.metric), result.value, csv_text(result.metric.unit()));
    }
  });
  return text;
}

}  // namespace benchgate
