#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "http/message.hpp"
#include "model/timestamp.hpp"
#include "settings/settings.hpp"
#include "store/repositories.hpp"

namespace benchgate::api {

/// A request about one repository, which has passed its access check.
struct Call {
  const http::Request& request;
  const Settings& settings;
  store::Database& database;
  store::Repository repository;
  /// The number in the path, where the route has one.
  store::Id id = 0;

  /// A positive whole number from the query. Throws a Refusal that names it.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t most = INT64_MAX) const;

  /// How long a list may be.
  std::size_t limit(std::int64_t usual, std::int64_t most) const {
    return static_cast<std::size_t>(number("limit", most).value_or(usual));
  }
};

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

OrderedJson id_or_null(std::optional<store::Id> id);

/// A list, newest first, with the value of `before` that fetches its next page.
http::Response page_of(const char* name, const OrderedJson& items, std::size_t limit);

}  // namespace benchgate::api
