#include <algorithm>
#include <set>

#include "adapters/formats/action_entry.hpp"
#include "adapters/formats/data_js.hpp"
#include "core/system/locks.hpp"
#include "core/util/limits.hpp"
#include "core/util/timestamp.hpp"
#include "reporting/history/archive.hpp"

namespace benchgate {
namespace {

ResultSet current_results(const Report& report, const std::string& suite) {
  ResultSet results{.testbed = report.testbed};
  if (results.testbed.name == default_testbed) results.testbed.name.clear();
  for (const Row& row : report.rows) {
    if (!row.value.current || row.id.suite != suite) continue;
    results.benchmarks.push_back({.id = row.id, .metric = row.metric, .value = *row.value.current});
    // A chart follows one name.
    if (row.same_identity) results.benchmarks.back().id.name = row.previous_name;
    if (row.noise.current) results.benchmarks.back().deviation = *row.noise.current * *row.value.current;
  }
  return results;
}

/// Leaves the entries of the baseline and of the commits before it.
void keep_past(std::vector<ActionEntry>& entries, const BaselineQuery& query) {
  std::map<std::string, std::size_t> places;
  for (const ActionEntry& entry : entries) places.try_emplace(entry.commit.id, places.size());
  const auto best =
      std::ranges::find_if(query.candidates, [&](const std::string& id) { return places.contains(id); });
  if (query.knows_ancestry) {
    // Runs end in any order, and may be of other branches, so git's order counts.
    std::map<std::string, std::ptrdiff_t> ages;
    for (auto id = best; id != query.candidates.end(); ++id) ages.try_emplace(*id, id - best);
    std::erase_if(entries, [&](const ActionEntry& entry) { return !ages.contains(entry.commit.id); });
    std::ranges::stable_sort(entries, std::greater{},
                             [&](const ActionEntry& entry) { return ages.at(entry.commit.id); });
    return;
  }
  const std::size_t end = best != query.candidates.end()  ? places[*best] + 1
                          : places.contains(query.commit) ? places[query.commit]
                                                          : places.size();
  std::erase_if(entries, [&](const ActionEntry& entry) {
    return places[entry.commit.id] >= end || entry.commit.id == query.commit;
  });
}

class DataJsArchive : public Archive {
 public:
  explicit DataJsArchive(DataJsOptions options) : options_(std::move(options)) {
    options_.file = fs::weakly_canonical(fs::absolute(options_.file));
    fs::create_directories(options_.file.parent_path());
    // The file itself is replaced by each write, so it cannot carry the lock.
    lock_.emplace(options_.file.parent_path()).acquire(FileLock::Access::exclusive, [] {});
    data_.is_script = options_.file.extension() == ".js";
    if (fs::exists(options_.file))
      data_ = read_data_js(read_file(options_.file, limits::result_file_bytes), options_.file);
  }

  History baseline(const BaselineQuery& query) override {
    const auto found =
        std::ranges::find(data_.sets, action_set_name(query.suite, query.testbed), &ActionSet::name);
    if (found == data_.sets.end()) return {};
    ActionSet past = *found;
    std::erase_if(past.entries, [](const ActionEntry& entry) { return entry.results.benchmarks.empty(); });
    keep_past(past.entries, query);
    History history = history_of(past);
    const std::size_t length = history.commits.size();
    history.keep(length - std::min(length, judged_history_length), length);
    for (Series& series : history.series) series.id.suite = query.suite;
    return history;
  }

  void save(const Recording& recording) override {
    std::set<std::string> suites;
    for (const Row& row : recording.report.rows) {
      if (row.value.current && recording.pull_request == 0) suites.insert(row.id.suite);
    }
    if (suites.empty()) return;
    if (!options_.repository_url.empty()) data_.repository_url = options_.repository_url;
    data_.last_update = milliseconds_now();
    for (const std::string& suite : suites) add_entry(recording, suite);
    write_file_atomically(options_.file, write_data_js(data_));
  }

  std::optional<std::string> only_suite() override {
    std::set<std::string> suites;
    for (const ActionSet& set : data_.sets) suites.insert(set.suite());
    return suites.size() == 1 ? std::optional(*suites.begin()) : std::nullopt;
  }

 private:
  void add_entry(const Recording& recording, const std::string& suite) {
    ActionEntry entry{.commit = recording.line.front(),
                      .date = data_.last_update,
                      .tool = options_.tool,
                      .results = current_results(recording.report, suite)};
    auto& entries = set_named(action_set_name(suite, recording.report.testbed.name)).entries;
    write_action_entry(entry, entries.empty() ? nullptr : &entries.back(), data_.repository_url);
    entries.push_back(std::move(entry));
    const auto kept = std::min(entries.size(), options_.most_entries.value_or(SIZE_MAX));
    entries.erase(entries.begin(), entries.end() - static_cast<std::ptrdiff_t>(kept));
  }

  ActionSet& set_named(const std::string& name) {
    const auto found = std::ranges::find(data_.sets, name, &ActionSet::name);
    return found != data_.sets.end() ? *found : data_.sets.emplace_back(ActionSet{name});
  }

  DataJsOptions options_;
  std::optional<FileLock> lock_;
  ActionData data_;
};

}  // namespace

std::unique_ptr<Archive> open_data_js_archive(DataJsOptions options) {
  return std::make_unique<DataJsArchive>(std::move(options));
}

}  // namespace benchgate
