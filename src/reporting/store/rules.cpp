#include "reporting/store/rules.hpp"

#include "core/util/glob.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

Rule read_rule(Query& row) {
  const auto number = [&](int column) {
    return row.is_null(column) ? std::nullopt : std::optional(row.real(column));
  };
  return {row.text(0),
          row.text(1),
          row.text(2),
          number(3),
          number(4),
          number(5),
          row.is_null(6) ? std::nullopt : std::optional(row.integer(6) != 0)};
}

}  // namespace

void set_rules(Database& database, Id repository, const Rules& rules) {
  database.write([&] {
    Query(database, "DELETE FROM rule WHERE repository_id = ?", repository).execute();
    Query add(database, "INSERT INTO rule VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const Rule& rule : rules) {
      add.with(repository, rule.match, rule.suite, rule.metric, rule.threshold, rule.unpaired_threshold,
               rule.fail_at, rule.gate)
          .execute();
    }
  });
}

Rules load_rules(const Database& database, const HistoryScope& scope) {
  Rules rules;
  rules.append(Query(database, R"(
    SELECT name_pattern, suite_pattern, metric_pattern, threshold, unpaired_threshold, fail_at, gate
    FROM rule WHERE repository_id = ? ORDER BY id)",
                     scope.repository)
                   .all(read_rule));
  if (!rules.empty()) return rules;
  const Gate usual;
  Query applied(database, R"(
    SELECT name, suite, metric, threshold, unpaired_threshold, NULL, gate
    FROM applied_rule CROSS JOIN benchmark ON id = benchmark_id
    WHERE testbed_id = ? AND (threshold != ? OR unpaired_threshold != ? OR NOT gate) ORDER BY depth)",
                testbed_row(database, scope), usual.threshold, usual.unpaired_threshold);
  for (Rule& rule : applied.all(read_rule)) {
    for (std::string* name : {&rule.match, &rule.suite, &rule.metric}) *name = escape_glob(*name);
    rules.push_back(std::move(rule));
  }
  return rules;
}

}  // namespace benchgate::store
