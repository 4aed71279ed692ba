#include "core/model/recording.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/model/report_checks.hpp"
#include "core/model/report_json.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Commit read_commit(const Json& object) {
  Commit commit{object.at("id"), object.at("parents"),
                abbreviate(printable(text_member(object, "subject")), 500), object.at("committed_at"),
                object.at("depth")};
  if (!is_commit_id(commit.id) || !std::ranges::all_of(commit.parents, is_commit_id) || commit.depth < 0 ||
      commit.depth > INT32_MAX) {
    throw InputError("commits: each needs a full id, its parents' full ids, and a depth");
  }
  return commit;
}

void check_recording(const Recording& recording) {
  const Report& report = recording.report;
  if (recording.line.empty() || recording.line.front().id != report.revision.current.commit)
    throw InputError("commits: the first must be the report's current commit");
  if (report.testbed.name.empty()) throw InputError("report: its testbed needs a name");
  if (!std::ranges::all_of(report.rows, has_valid_name))
    throw InputError("report: a benchmark's name is empty or too long");
}

}  // namespace

std::string query_to_json(const BaselineQuery& query) {
  return dump_json({{"suite", query.suite},
                    {"testbed", query.testbed},
                    {"commit", query.commit},
                    {"candidates", query.candidates},
                    {"knows_ancestry", query.knows_ancestry}});
}

BaselineQuery query_from_json(std::string_view text) {
  try {
    const Json document = parse_json(text);
    return {document.at("suite"), document.at("testbed"), document.at("commit"), document.at("candidates"),
            document.at("knows_ancestry")};
  } catch (const Json::exception& error) {
    throw InputError(printable(error.what()));
  }
}

std::string recording_to_json(const Recording& recording) {
  OrderedJson commits = OrderedJson::array();
  for (const Commit& commit : recording.line) {
    commits.push_back({{"id", commit.id},
                       {"parents", commit.parents},
                       {"subject", commit.subject},
                       {"committed_at", commit.committed_at},
                       {"depth", commit.depth}});
  }
  std::string text = dump_compact(
      {{"commits", commits},
       {"knows_ancestry", recording.knows_ancestry},
       {"on_default_branch", recording.on_default_branch},
       {"pull_request", recording.pull_request > 0 ? OrderedJson(recording.pull_request) : OrderedJson()}});
  // Joined as text, since a parsed report takes ten times the memory.
  text.back() = ',';
  return text + R"("report":)" + report_to_json(recording.report) + '}';
}

Recording recording_from_json(std::string_view text) {
  try {
    Json document;
    Report report = read_report_within(text, "report", document, foreign_report_limits);
    const Json& number = member(document, "pull_request");
    Recording recording{.report = std::move(report),
                        .knows_ancestry = document.at("knows_ancestry"),
                        .on_default_branch = document.at("on_default_branch"),
                        .pull_request = number.is_null() ? 0 : number.get<std::int64_t>()};
    for (const Json& commit : document.at("commits")) recording.line.push_back(read_commit(commit));
    check_recording(recording);
    return recording;
  } catch (const Json::exception& error) {
    throw InputError(printable(error.what()));
  }
}

}  // namespace benchgate
