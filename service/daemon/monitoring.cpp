#include "daemon/monitoring.hpp"

#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/util/text.hpp"
#include "daemon/database_health.hpp"
#include "jobs/disk.hpp"
#include "reporting/store/damage.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/regressions.hpp"

namespace benchgate {
namespace {

/// Values by their labels.
using Samples = std::map<std::string, std::int64_t>;

std::string family(std::string_view name, std::string_view help, const Samples& samples) {
  std::string text = fmt::format("# HELP benchgate_{0} {1}\n# TYPE benchgate_{0} {2}\n", name, help,
                                 name.ends_with("_total") ? "counter" : "gauge");
  for (const auto& [labels, value] : samples) text += fmt::format("benchgate_{}{} {}\n", name, labels, value);
  return text;
}

Samples job_samples(const Settings& settings, const store::Database& database) {
  const auto labels = [](const std::string& testbed, std::string_view state) {
    return fmt::format(R"({{testbed="{}",state="{}"}})",
                       replace_all(replace_all(printable(testbed), "\\", "\\\\"), "\"", "\\\""), state);
  };
  Samples samples;
  // An alert on an empty queue needs a zero, and not a gap.
  for (const TestbedSettings& testbed : settings.testbeds) {
    for (const std::string_view state : names_of(store::JobState{})) samples[labels(testbed.name, state)] = 0;
  }
  for (const auto& [testbed, state, jobs] : store::count_jobs(database))
    samples[labels(testbed, name_of(state))] = jobs;
  return samples;
}

}  // namespace

http::Response health(const Settings& settings) {
  const std::string status = store::has_met_damage() || database_loss(settings) ? "database damaged"
                             : disk_is_full(settings)                           ? "disk full"
                                                                                : "ok";
  return http::json_response({{"status", status}, {"version", BENCHGATE_VERSION}},
                             status == "ok" ? 200 : 503);
}

http::Response metrics(const Settings& settings, const store::Database& database, const Counters& counters) {
  std::string text = family("jobs", "Jobs by testbed and state.", job_samples(settings, database)) +
                     family("outbox_errands", "Comments, checks and commands that wait for the forge.",
                            {{"", store::count_tasks(database)}}) +
                     family("regressions_open", "Regressions that are neither fixed nor accepted.",
                            {{"", store::count_open_regressions(database)}}) +
                     family("webhook_deliveries_total", "Webhook deliveries by outcome.",
                            {{R"({outcome="taken"})", counters.deliveries_taken},
                             {R"({outcome="refused"})", counters.deliveries_refused}}) +
                     family("task_failures_total", "Failures of the server's own background work.",
                            {{"", counters.task_failures}});
  if (!settings.data_folder.empty())
    text += family("disk_free_bytes", "Free space on the data folder's disk.",
                   {{"", std::int64_t(free_bytes(settings))}});
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = text};
}

}  // namespace benchgate
