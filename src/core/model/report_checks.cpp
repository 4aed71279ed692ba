#include "core/model/report_checks.hpp"

#include <set>

#include <fmt/format.h>

#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

const char* fault_of(const Row& row) {
  const bool has_both = row.value.previous && row.value.current;
  if (!has_valid_name(row)) return "has a name that is empty or too long";
  if ((row.ratio || is_change(row.verdict) || row.looks_changed) && !has_both) return "lacks a side's value";
  if (row.ratio && (*row.ratio <= 0 || *row.value.previous <= 0 || *row.value.current <= 0))
    return "has a ratio of values that are not positive";
  if (row.interval && (!row.ratio || row.interval->low <= 0 || row.interval->high < row.interval->low))
    return "has an impossible interval";
  if (!row.previous_commit.empty() && !is_commit_id(row.previous_commit))
    return "has a previous commit that is not a full id";
  return nullptr;
}

}  // namespace

bool has_valid_name(const Row& row) {
  return !row.id.name.empty() && row.id.name.size() <= 2 * limits::name_bytes;
}

void check_report(const Report& report) {
  for (const Side side : both_sides) {
    const std::string& commit = report.revision[side].commit;
    if (!commit.empty() && !is_commit_id(commit))
      throw InputError("its " + std::string(name_of(side)) + " commit is not a full id");
  }
  const Shard& shard = report.shard;
  if (shard.index < 1 || shard.index > shard.count || shard.count > most_shards)
    throw InputError("its shard is impossible");
  if (report.rows.size() > 2 * limits::benchmarks) throw InputError("it has too many benchmarks");
  if (report.arguments.size() > most_shards)
    throw InputError(fmt::format("its list \"arguments\" is longer than the limit of {}", most_shards));
  std::set<std::string> ancestors;
  for (const Row& row : report.rows) {
    if (!row.previous_commit.empty()) ancestors.insert(row.previous_commit);
    if (ancestors.size() > most_fallbacks) throw InputError("its benchmarks have too many previous commits");
    if (const char* fault = fault_of(row))
      throw InputError("the benchmark \"" + abbreviate(printable(row.id.name), 100) + "\" " + fault);
  }
}

}  // namespace benchgate
