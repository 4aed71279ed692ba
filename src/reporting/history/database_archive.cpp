#include "reporting/history/database_archive.hpp"

#include <algorithm>

#include "core/model/report_json.hpp"
#include "core/util/timestamp.hpp"
#include "reporting/history/archive.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/history.hpp"
#include "reporting/store/results.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

/// The past from `commit` back, cut so that it ends with results of this suite.
History suite_past(const store::Database& database, const store::HistoryScope& scope,
                   const std::string& commit, const BaselineQuery& query) {
  const auto past_of = [&](const std::string& last) {
    return store::load_history(database, scope, last, judged_history_length,
                               [&](const BenchmarkId& id) { return id.suite == query.suite; });
  };
  History history = past_of(commit);
  std::size_t end = history.commits.size();
  while (end > 0 && (history.commits[end - 1] == query.commit ||
                     history.results_at(end - 1, query.suite).benchmarks.empty()))
    --end;
  // Cutting off the start of an epoch would pass the older results off as the newer testbed's.
  if (end > 0 && !history.epoch_starts.empty() && history.epoch_starts.back() >= end)
    return past_of(history.commits[end - 1]);
  history.keep(0, end);
  return history;
}

void store_line(store::Database& database, const store::Repository& repository, const Recording& recording) {
  const Commit& commit = recording.line.front();
  if (!recording.knows_ancestry)
    return store::add_unplaced_commits(database, repository.id, {{{commit, milliseconds_now()}}});
  store::add_commits(database, repository.id, recording.line);
  // A late run of an older commit must not move the tip back.
  const auto tip = store::find_commit(database, repository.id, repository.tip);
  if (recording.on_default_branch &&
      (!tip || tip->depth <= commit.depth || tip->committed_at < commit.committed_at))
    store::set_mainline(database, repository.id, repository.default_branch, recording.line);
}

class DatabaseArchive : public Archive {
 public:
  DatabaseArchive(fs::path file, std::string repository)
      : file_(std::move(file)), name_(std::move(repository)) {
    if (fs::exists(file_)) repository_ = store::find_repository(database(), name_);
  }

  History baseline(const BaselineQuery& query) override {
    return repository_ ? find_baseline(database(), *repository_, query) : History{};
  }

  void save(const Recording& recording) override { save_recording(database(), name_, recording); }

  std::optional<std::string> only_suite() override {
    if (!repository_) return std::nullopt;
    const auto suites = store::list_suites(database(), repository_->id);
    return suites.size() == 1 ? std::optional(suites.front()) : std::nullopt;
  }

 private:
  store::Database& database() {
    return database_ ? *database_ : database_.emplace(file_, store::Database::Open::create);
  }

  fs::path file_;
  std::string name_;
  std::optional<store::Database> database_;
  std::optional<store::Repository> repository_;
};

}  // namespace

History find_baseline(const store::Database& database, const store::Repository& repository,
                      const BaselineQuery& query) {
  const store::HistoryScope scope{repository.id, query.testbed};
  const auto best = std::ranges::find_if(
      query.candidates, [&](const std::string& id) { return store::is_measured(database, scope, id); });
  if (best != query.candidates.end()) return suite_past(database, scope, *best, query);
  if (query.knows_ancestry) return {};
  return suite_past(database, scope,
                    store::find_commit(database, repository.id, query.commit) ? query.commit : repository.tip,
                    query);
}

store::Id save_recording(store::Database& database, const std::string& repository, const Recording& recording,
                         const std::function<void(store::Id)>& then) {
  // Made first, so that no other writer waits for it.
  const std::string json = report_to_json(recording.report);
  store::Id run = 0;
  database.write([&] {
    const store::Repository stored = store::ensure_repository(database, repository);
    run = store::add_uploaded_run(database, stored.id, recording.report, json, recording.pull_request);
    if (!recording.line.empty()) store::set_run_subject(database, run, recording.line.front().subject);
    if (recording.pull_request > 0) return;
    store_line(database, stored, recording);
    store::add_to_history(database, stored.id, run, recording.report);
    if (then) then(run);
  });
  return run;
}

std::unique_ptr<Archive> open_database_archive(const fs::path& file, const std::string& repository) {
  return std::make_unique<DatabaseArchive>(file, repository);
}

}  // namespace benchgate
