#include <algorithm>

#include <nlohmann/json.hpp>

#include "api/blame.hpp"
#include "api/change_search.hpp"
#include "api/routes.hpp"
#include "reporting/render/changes_report.hpp"
#include "reporting/store/commits.hpp"

namespace benchgate::api {

http::Response list_changes(const Call& call) {
  const std::size_t limit = call.limit(300, 5000);
  const auto name = call.request.parameter("commit");
  const auto commit = name ? std::optional(call.measurement("commit", *name)) : std::nullopt;
  const auto found = commit ? changes_from(call, *commit) : recent_changes(call);
  std::vector<Change> changes = Blame(call).narrowed(found->changes);
  if (commit)
    std::erase_if(changes, [&](const Change& change) { return change.commit.current != commit->commit; });
  OrderedJson list = OrderedJson::array();
  for (const Change& change : std::span(changes).first(std::min(limit, changes.size()))) {
    OrderedJson& fields = list.emplace_back(changes_fields({&change, 1}).front());
    fields.update(measurement_fields(found->commits[change.position.current]));
    fields.erase("commit");
    if (change.seen_at.empty()) continue;
    const Commit culprit =
        store::find_commit(call.database, call.repository.id, change.commit.current).value();
    fields.update({{"subject", culprit.subject},
                   {"committed_at", timestamp(culprit.committed_at)},
                   {"position", culprit.depth + 1},
                   {"run", change.run}});
  }
  if (call.wants_csv()) {
    return csv_response("changes", list,
                        {"from_commit", "to_commit", "subject", "suite", "name", "metric", "verdict", "kind",
                         "unit", "before", "after", "ratio", "confirmed"});
  }
  return http::json_response({{"commits_searched", std::min(found->commits.size(), recent_commits)},
                              {"total", changes.size()},
                              {"changes", list}});
}

}  // namespace benchgate::api
