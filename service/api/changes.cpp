#include <algorithm>

#include <nlohmann/json.hpp>

#include "api/change_search.hpp"
#include "api/routes.hpp"
#include "reporting/render/changes_report.hpp"

namespace benchgate::api {

http::Response list_changes(const Call& call) {
  const std::size_t limit = call.limit(300, 5000);
  const auto found = recent_changes(call);
  OrderedJson list = OrderedJson::array();
  for (const Change& change : std::span(found->changes).first(std::min(limit, found->changes.size()))) {
    OrderedJson& fields = list.emplace_back(changes_fields({&change, 1}).front());
    fields.update(measurement_fields(found->commits[change.position.current]));
    fields.erase("commit");
  }
  if (call.wants_csv()) {
    return csv_response("changes", list,
                        {"from_commit", "to_commit", "subject", "suite", "name", "metric", "verdict", "kind",
                         "unit", "before", "after", "ratio", "confirmed"});
  }
  return http::json_response({{"commits_searched", std::min(found->commits.size(), recent_commits)},
                              {"total", found->changes.size()},
                              {"changes", list}});
}

}  // namespace benchgate::api
