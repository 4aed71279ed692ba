#include "app/cli/history_source.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "adapters/formats/data_js.hpp"
#include "core/system/files.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "reporting/store/history.hpp"
#include "reporting/store/repositories.hpp"
#include "verdict/judge/changes.hpp"

namespace benchgate::cli {
namespace {

using Suites = std::map<std::string, History>;

[[noreturn]] void refuse_commit(const HistoryRequest& request) {
  throw InputError(fmt::format("{}: it has no commit {}, or more than one", printable(request.file),
                               printable(request.commit)));
}

Suites read_database(const HistoryRequest& request) {
  const store::Database database(request.file, store::Database::Open::existing);
  const store::Repository repository = chosen_repository(database, request);
  const store::HistoryScope scope{
      repository.id,
      choose("testbed", request.testbed, store::list_testbeds(database, repository.id), request)};
  const auto commit = request.commit.empty()
                          ? repository.tip
                          : store::complete_commit(database, repository.id, request.commit);
  if (!commit) refuse_commit(request);

  const History all = store::load_history(database, scope, *commit, searched_history_length,
                                          [](const BenchmarkId&) { return true; });
  Suites suites;
  for (const Series& series : all.series) {
    suites
        .try_emplace(series.id.suite,
                     History{all.commits, {}, all.epoch_starts, all.testbed, all.new_libraries})
        .first->second.series.push_back(series);
  }
  return suites;
}

Suites read_action_history(const HistoryRequest& request) {
  Suites suites;
  const ActionData data = read_data_js(read_file(request.file, limits::result_file_bytes), request.file);
  for (const ActionSet& set : data.sets) {
    if (request.testbed.empty()) {
      suites[set.name] = history_of(set, request.keeps_units_apart);
    } else if (set.testbed() == request.testbed || (set.testbed().empty() && !suites.contains(set.name))) {
      suites[set.suite()] = history_of(set, request.keeps_units_apart);
    }
  }
  if (request.commit.empty()) return suites;
  const auto matches = [&](const std::string& commit) { return commit.starts_with(request.commit); };
  std::erase_if(suites,
                [&](const auto& suite) { return std::ranges::count_if(suite.second.commits, matches) != 1; });
  if (suites.empty()) refuse_commit(request);
  for (auto& [name, history] : suites) {
    history.keep(0, static_cast<std::size_t>(std::ranges::find_if(history.commits, matches) -
                                             history.commits.begin()) +
                        1);
  }
  return suites;
}

Suites read_suites(const HistoryRequest& request) {
  Suites suites =
      store::is_database_file(request.file) ? read_database(request) : read_action_history(request);
  if (request.suite.empty()) return suites;
  std::vector<std::string> names;
  for (const auto& [name, history] : suites) names.push_back(name);
  return {{request.suite, suites.at(choose("suite", request.suite, names, request))}};
}

void keep_latest(History& history, std::size_t end, std::size_t length) {
  history.keep(end - std::min(end, length), end);
}

/// The length of the history up to the latest commit that has exactly these results, or else all of it.
std::size_t length_up_to(const History& history, const ResultSet& results) {
  std::map<std::string, double> values;
  for (const Result& result : results.benchmarks) values[result.id.name] = result.value;
  for (std::size_t length = history.commits.size(); length > 0; --length) {
    std::size_t equal = 0;
    const bool differs = std::ranges::any_of(history.series, [&](const Series& series) {
      const auto value = values.find(series.id.name);
      if (value == values.end() || std::isnan(series.values[length - 1])) return false;
      ++equal;
      return std::abs(series.values[length - 1] - value->second) > 1e-9 * std::abs(value->second);
    });
    // One round number may well have been seen before by chance.
    if (!differs && equal >= std::min<std::size_t>(3, values.size())) return length;
  }
  return history.commits.size();
}

}  // namespace

std::string choose(const std::string& what, const std::string& wanted,
                   const std::vector<std::string>& choices, const HistoryRequest& request) {
  const std::string file = printable(request.file);
  const std::vector<std::string_view> names(choices.begin(), choices.end());
  if (choices.empty()) throw InputError(file + ": it holds no results");
  if (std::ranges::find(choices, wanted) != choices.end()) return wanted;
  if (!wanted.empty()) throw InputError(file + ": " + printable(unknown_choice(what, wanted, names)));
  if (choices.size() == 1) return choices.front();
  throw InputError(fmt::format("{}: choose one with --{}: {}", file, what,
                               printable(fmt::format("{}", fmt::join(names, ", ")))));
}

store::Repository chosen_repository(const store::Database& database, const HistoryRequest& request) {
  if (const auto named = store::find_repository(database, request.repository)) return *named;
  std::vector<std::string> names;
  for (const store::Repository& repository : store::list_repositories(database))
    names.push_back(repository.name);
  return *store::find_repository(database, choose("repository", request.repository, names, request));
}

std::map<std::string, History> read_history(const HistoryRequest& request) {
  Suites suites = read_suites(request);
  for (auto& [name, history] : suites) {
    keep_latest(history, history.commits.size(), request.length);
    for (Series& series : history.series) series.id.suite = name;
  }
  return suites;
}

History read_past_of(const ResultSet& previous, const HistoryRequest& request) {
  std::set<std::string> names;
  for (const Result& result : previous.benchmarks) {
    names.insert(result.id.name);
    names.insert(result.aliases.begin(), result.aliases.end());
  }
  const std::string& own_suite = previous.benchmarks.front().id.suite;
  Suites suites = read_suites(request);
  std::vector<std::string> related;
  for (const auto& [name, history] : suites) {
    if (std::ranges::any_of(history.series,
                            [&](const Series& series) { return names.contains(series.id.name); })) {
      related.push_back(name);
    }
  }
  if (related.empty()) return {};
  History history = std::move(suites.at(
      choose("suite", suites.contains(own_suite) && related.size() > 1 ? own_suite : "", related, request)));
  keep_latest(history, request.commit.empty() ? length_up_to(history, previous) : history.commits.size(),
              request.length);
  for (Series& series : history.series) series.id.suite = own_suite;
  return history;
}

}  // namespace benchgate::cli
