#include "reporting/store/results.hpp"

#include <algorithm>
#include <map>

#include "core/system/crypto.hpp"
#include "reporting/store/columns.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate::store {
namespace {

/// Writes one commit's values on one testbed.
class ResultWriter {
 public:
  ResultWriter(Database& database, Id repository, const std::string& commit, const Testbed& testbed,
               std::optional<Id> run, bool replaces)
      : repository_(repository),
        testbed_(ensure_testbed(database, repository, testbed.name)),
        commit_(Query(database, "SELECT id, depth FROM git_commit WHERE repository_id = ? AND sha = ?",
                      repository, commit)
                    .first([](Query& row) { return std::pair(row.integer(0), row.integer(1)); })),
        find_benchmark_(database, R"(
          INSERT INTO benchmark (repository_id, suite, name, metric, unit, better) VALUES (?, ?, ?, ?, ?, ?)
          ON CONFLICT DO UPDATE SET better = excluded.better RETURNING id)"),
        add_result_(database, insert_into(replaces) + "result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
        note_rule_(database, R"(
          INSERT INTO applied_rule VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
          SET depth = ?3, threshold = coalesce(?4, threshold), gate = coalesce(?6, gate),
              unpaired_threshold = coalesce(?5, iif(?4 != threshold, NULL, unpaired_threshold))
          WHERE depth <= ?3)") {
    if (!commit_) return;
    Query(database, "UPDATE testbed SET revision = 1 + (SELECT max(revision) FROM testbed) WHERE id = ?",
          testbed_)
        .execute();
    Query(database, insert_into(replaces) + "measurement VALUES (?, ?, ?, ?, ?, ?, ?)", commit_->first,
          testbed_, run, testbed.device, testbed.driver, testbed.toolkit, libraries_column(testbed.libraries))
        .execute();
  }

  /// `judged` is its row in the commit's own comparison, if it had one.
  void add(const Result& result, StoredSampling sampling, const Row* judged = nullptr) {
    if (!commit_) return;
    const auto& [suite, name, metric] = result.id;
    const auto benchmark =
        find_benchmark_.with(repository_, suite, name, metric, result.metric.unit(), result.metric.better)
            .first_id();
    const auto [ratio, interval, verdict] =
        judged != nullptr ? Outcome{judged->ratio, judged->interval, judged->verdict} : Outcome{};
    if (judged != nullptr && judged->threshold > 0) note_rule(benchmark, *judged);
    add_result_
        .with(benchmark, testbed_, commit_->second, commit_->first, result.value, to_millionths(ratio),
              interval ? to_millionths(interval->low) : std::nullopt,
              interval ? to_millionths(interval->high) : std::nullopt,
              verdict ? std::optional(int(*verdict)) : std::nullopt, int(sampling))
        .execute();
  }

 private:
  /// A row shows one of its two thresholds. A regression's `gated` depends on its size too, so it says
  /// nothing.
  void note_rule(std::optional<Id> benchmark, const Row& row) {
    const bool is_bare = row.basis == Basis::threshold && row.ratio;
    const std::optional threshold(row.threshold);
    note_rule_
        .with(testbed_, benchmark, commit_.value().second, is_bare ? std::nullopt : threshold,
              is_bare ? threshold : std::nullopt,
              row.verdict == Verdict::regressed ? std::nullopt : std::optional(row.gated))
        .execute();
  }

  static std::string insert_into(bool replaces) {
    return replaces ? "INSERT OR REPLACE INTO " : "INSERT OR IGNORE INTO ";
  }

  Id repository_;
  Id testbed_;
  /// Its row and its depth.
  std::optional<std::pair<Id, std::int64_t>> commit_;
  Query find_benchmark_;
  Query add_result_;
  Query note_rule_;
};

/// The names that benchmarks' results are kept under.
class StoredNames {
 public:
  StoredNames(Database& database, Id repository)
      : repository_(repository),
        find_(database,
              "SELECT stored_name FROM benchmark_alias WHERE repository_id = ? AND suite = ? AND name = ?"),
        add_(database,
             "INSERT OR REPLACE INTO benchmark_alias (repository_id, suite, name, stored_name) VALUES (?, ?, "
             "?, ?)") {}

  std::string of(const Row& row, Side side) {
    const bool continues = row.same_identity && row.value.previous;
    const bool by_previous = !row.previous_name.empty() && (continues || side == Side::previous);
    const std::string& name = by_previous ? row.previous_name : row.id.name;
    std::string stored = find_.with(repository_, row.id.suite, name)
                             .first([](Query& found) { return found.text(0); })
                             .value_or(name);
    if (continues && side == Side::current)
      add_.with(repository_, row.id.suite, row.id.name, stored).execute();
    return stored;
  }

 private:
  Id repository_;
  Query find_;
  Query add_;
};

void add_side(Database& database, Id repository, Id run, const Report& report, Side side) {
  const bool is_current = side == Side::current;
  // The values of an ancestor that stood in are not the previous commit's.
  const auto has_value = [&](const Row& row) {
    return row.value[side] && (is_current || row.previous_commit.empty());
  };
  if (std::ranges::none_of(report.rows, has_value)) return;
  Testbed testbed = report.testbed;
  if (!is_current) testbed.libraries = report.previous_libraries;
  ResultWriter writer(database, repository, report.revision[side].commit, testbed, run, is_current);
  StoredNames names(database, repository);
  for (const Row& row : report.rows) {
    if (!has_value(row)) continue;
    Result result{.id = row.id, .metric = row.metric, .value = *row.value[side]};
    result.id.name = names.of(row, side);
    const auto method = std::ranges::find(report.methods, row.id.suite, &SuiteMethod::suite);
    writer.add(result, method == report.methods.end() ? StoredSampling::own : stored_sampling(*method),
               is_current ? &row : nullptr);
  }
}

}  // namespace

void add_to_history(Database& database, Id repository, Id run, const Report& report) {
  database.write([&] {
    for (const Side side : both_sides) add_side(database, repository, run, report, side);
  });
}

std::size_t import_entries(Database& database, Id repository, const std::string& testbed,
                           const std::string& suite, const std::vector<ActionEntry>& entries) {
  std::size_t added = 0;
  database.write([&] {
    const Id testbed_id = ensure_testbed(database, repository, testbed);
    Query keep(database,
               "INSERT OR IGNORE INTO action_entry (testbed_id, suite, digest, json) VALUES (?, ?, ?, ?)");
    Query own_run(database, R"(
      SELECT run_id FROM measurement JOIN git_commit ON id = commit_id
      WHERE repository_id = ? AND sha = ? AND testbed_id = ? AND run_id IS NOT NULL)");
    std::map<std::string, int> repeats;
    for (const ActionEntry& entry : entries) {
      std::string digest = sha256_hex(entry.json);
      digest += std::to_string(repeats[digest]++);
      if (keep.with(testbed_id, suite, digest, entry.json).execute() == 0) continue;
      ++added;
      if (entry.results.benchmarks.empty()) continue;
      Testbed place = entry.results.testbed;
      place.name = testbed;
      ResultWriter writer(database, repository, entry.commit.id, place, std::nullopt,
                          !own_run.with(repository, entry.commit.id, testbed_id).first_id());
      for (Result result : entry.results.benchmarks) {
        result.id.suite = suite;
        writer.add(result, StoredSampling::own);
      }
    }
  });
  return added;
}

std::vector<ImportedEntry> list_imported_entries(const Database& database, Id repository) {
  return Query(database, R"(
    SELECT suite, name, json FROM action_entry JOIN testbed ON testbed.id = testbed_id
    WHERE repository_id = ? ORDER BY action_entry.id)",
               repository)
      .all([](Query& row) { return ImportedEntry{row.text(0), row.text(1), row.text(2)}; });
}

}  // namespace benchgate::store
