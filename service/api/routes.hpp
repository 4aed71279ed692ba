#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/util/timestamp.hpp"
#include "http/message.hpp"
#include "reporting/store/browsing.hpp"
#include "reporting/store/repositories.hpp"
#include "settings/settings.hpp"

namespace benchgate::api {

/// A request about one repository, which has passed its access check.
struct Call {
  const http::Request& request;
  const Settings& settings;
  store::Database& database;
  store::Repository repository;
  /// The number in the path, where the route has one.
  store::Id id = 0;
  /// The name or commit that ends the path, where the route has one.
  std::string name;

  /// A positive whole number from the query. Throws a Refusal that names it.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t most = INT64_MAX) const;

  /// The one that the query names, or else the one with the latest results; no name if there is none.
  store::HistoryScope scope() const;

  /// From `limit`, `before` and `search`. It asks for one item more than the limit, as `page_of` needs.
  store::Page page(std::int64_t usual, std::int64_t most) const;

  /// A measured commit, by seven or more digits of its id. `parameter` is where those came from.
  store::Measurement measurement(const std::string& parameter, const std::string& digits) const;

  /// Throws a Refusal unless `format` is json, csv or absent.
  bool wants_csv() const;

  /// Throws a Refusal unless the parameter is true, false or absent.
  bool flag(const std::string& name) const;

  /// How long a list may be.
  std::size_t limit(std::int64_t usual, std::int64_t most) const {
    return static_cast<std::size_t>(number("limit", most).value_or(usual));
  }
};

template <typename Read>
auto read_body(const Call& call, Read read) {
  try {
    return read(call.request.body);
  } catch (const InputError& error) {
    throw http::Refusal(400, std::string("cannot read the body: ") + error.what());
  }
}

http::Response list_regressions(const Call& call);
http::Response get_regression_feed(const Call& call);
http::Response get_regression(const Call& call);
http::Response accept_regression(const Call& call);
http::Response reopen_regression(const Call& call);

http::Response list_runs(const Call& call);
http::Response get_run(const Call& call);
http::Response get_report(const Call& call);

http::Response add_run(const Call& call);
http::Response get_baseline(const Call& call);

http::Response list_jobs(const Call& call);
http::Response get_job(const Call& call);
http::Response cancel_job(const Call& call);
http::Response retry_job(const Call& call);

http::Response list_benchmarks(const Call& call);
http::Response get_history(const Call& call);
http::Response list_changes(const Call& call);

http::Response list_testbeds(const Call& call);
http::Response list_commits(const Call& call);
http::Response get_commit(const Call& call);
http::Response compare_commits(const Call& call);

http::Response list_logs(const Call& call);
http::Response get_log(const Call& call);

/// In the format that the query asks for.
http::Response report_response(const Call& call, const Report& report);

/// A list of objects as a table, with these of their members. An interval takes two columns.
http::Response csv_response(const char* name, const OrderedJson& items,
                            std::initializer_list<const char*> columns);

OrderedJson benchmark_fields(const store::Benchmark& benchmark);
OrderedJson measurement_fields(const store::Measurement& measurement);
OrderedJson outcome_fields(const store::Outcome& outcome);

std::optional<std::int64_t> positive_number(const std::string& text);

OrderedJson id_or_null(std::optional<store::Id> id);

/// A list, newest first, with the value of `before` that fetches its next page. Only an item beyond the limit
/// shows that there is such a page, so pass one more if there is one.
http::Response page_of(const char* name, OrderedJson items, std::size_t limit, const char* cursor = "id");

}  // namespace benchgate::api
