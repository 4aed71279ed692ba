#include "reporting/render/regression_wording.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "core/util/timestamp.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/xml_text.hpp"

namespace benchgate {

std::string regression_title(const Regression& regression) {
  const std::string place = regression.culprit.empty()
                                ? fmt::format("between {} and {}", short_commit(regression.range.previous),
                                              short_commit(regression.range.current))
                                : "at " + short_commit(regression.culprit);
  const auto failing =
      std::ranges::count_if(regression.rows, [](const RegressedRow& one) { return one.row.newly_fails(); });
  const char* change = regression.state == RegressionState::not_reproduced ? "seemed worse"
                       : failing == 0                                      ? "got slower"
                       : failing == std::ssize(regression.rows)            ? "began to fail"
                                                                           : "got slower or began to fail";
  return fmt::format("{} {} {} on {}", counted(regression.rows.size(), "benchmark"), change, place,
                     regression.testbed);
}

std::string regression_outcome(const Regression& regression) {
  switch (regression.state) {
    case RegressionState::accepted:
      return fmt::format("{} accepted it: {}", regression.accepted_by, abbreviate(regression.reason, 500));
    case RegressionState::fixed:
      return fmt::format("It is fixed as of {}.", short_commit(regression.fixed_by));
    case RegressionState::not_reproduced:
      return "Fresh rounds did not confirm it.";
    default:
      return "It is open until it is fixed or accepted.";
  }
}

std::string regression_feed(std::span<const Regression> regressions, const std::string& repository,
                            const std::string& feed_id, const std::string& site) {
  const auto add = [](pugi::xml_node parent, const char* name, const std::string& text) {
    parent.append_child(name).text() = xml_text(text).c_str();
  };
  pugi::xml_document document;
  pugi::xml_node feed = document.append_child("feed");
  feed.append_attribute("xmlns") = "http://www.w3.org/2005/Atom";
  add(feed, "id", feed_id);
  add(feed, "title", "Regressions in " + repository);
  add(feed, "updated",
      timestamp(regressions.empty()
                    ? 0
                    : std::ranges::max_element(regressions, {}, &Regression::updated_at)->updated_at));
  add(feed.append_child("author"), "name", "benchgate");
  for (const Regression& regression : regressions) {
    pugi::xml_node entry = feed.append_child("entry");
    const Row& largest = regression.largest();
    add(entry, "id", fmt::format("{}:{}", feed_id, regression.id));
    add(entry, "title", regression_title(regression));
    add(entry, "published", timestamp(regression.created_at));
    add(entry, "updated", timestamp(regression.updated_at));
    entry.append_child("category").append_attribute("term") = std::string(name_of(regression.state)).c_str();
    entry.append_child("link").append_attribute("href") =
        fmt::format("{}/runs/{}", site, regression.run).c_str();
    add(entry, "content",
        fmt::format("{} went from {} to {}. {}", display_name(largest.id, true),
                    format_value(largest.value.previous, largest.metric),
                    largest.newly_fails() ? "failing" : format_value(largest.value.current, largest.metric),
                    regression_outcome(regression)));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace benchgate
