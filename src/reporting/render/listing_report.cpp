#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/util/json.hpp"
#include "core/util/text.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

OrderedJson listing_fields(const SuiteListing& suite) {
  const SuiteMethod& method = suite.method;
  return {{"name", method.suite},
          {"harness", method.harness ? OrderedJson(name_of(*method.harness)) : OrderedJson()},
          {"sampling", name_of(method.sampling)},
          {"flags", method.flags},
          {"command", text_or_null(suite.command)},
          {"can_narrow", suite.can_narrow},
          {"benchmarks", suite.benchmarks ? OrderedJson(*suite.benchmarks) : OrderedJson()},
          {"problem", suite.problem
                          ? OrderedJson{{"message", suite.problem->message}, {"log", suite.problem->log}}
                          : OrderedJson()}};
}

/// A sentence, and the text that follows it verbatim.
struct ListingPart {
  std::string sentence;
  std::vector<std::string> lines;
};

std::vector<ListingPart> parts_of(const SuiteListing& suite) {
  if (const auto& problem = suite.problem) {
    return {{fmt::format("It could not be {}: {}.", problem->step == Step::run ? "listed" : "built",
                         problem->message),
             split(problem->log, '\n')}};
  }
  const SuiteMethod& method = suite.method;
  const std::string narrowing = suite.can_narrow ? "It can be narrowed, so decided benchmarks stop running."
                                                 : "It cannot be narrowed, so every round runs all of it.";
  std::vector<ListingPart> parts;
  if (!method.flags.empty())
    parts.push_back(
        {"Sampling is short. For that, benchgate adds:", {fmt::format("{}", fmt::join(method.flags, " "))}});
  parts.push_back(
      {(method.flags.empty() ? "It keeps its own sampling. " : "") + narrowing + " A whole run is:",
       {suite.command}});
  parts.push_back(suite.benchmarks
                      ? ListingPart{"It has " + counted(suite.benchmarks->size(), "benchmark") +
                                        (suite.benchmarks->empty() ? "." : ":"),
                                    *suite.benchmarks}
                      : ListingPart{"It did not list its benchmarks, so only a run will show them."});
  return parts;
}

}  // namespace

std::string render_listing(std::span<const SuiteListing> suites, const RenderOptions& options) {
  if (options.format == Format::json) {
    OrderedJson list = OrderedJson::array();
    for (const SuiteListing& suite : suites) list.push_back(listing_fields(suite));
    return dump_json({{"schema", "benchgate.list/1"}, {"suites", list}});
  }
  Document document(options);
  for (const SuiteListing& suite : suites) {
    document.add_heading(suite.method.suite +
                         (suite.problem ? "" : ": " + harness_title(suite.method.harness)));
    for (const auto& [sentence, lines] : parts_of(suite)) {
      std::string block;
      for (const std::string& line : lines) block += printable(line) + '\n';
      document.add_paragraph(sentence);
      document.add_code(block, "", 4);
    }
  }
  return document.text();
}

}  // namespace benchgate
