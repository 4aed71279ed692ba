#include "formats/results.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/normalise.hpp"
#include "formats/readers.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

struct JsonFormat {
  Tool tool;
  bool (*fits)(JsonView);
  ResultSet (*read)(JsonView, const ReadOptions&);
};

struct TextFormat {
  Tool tool;
  Results (*read)(const Lines&, const ReadOptions&);
};

bool looks_like_bencher(JsonView root) {
  const auto benchmarks = root.members();
  return !benchmarks.empty() && std::ranges::all_of(benchmarks, [](const auto& benchmark) {
    const auto measures = benchmark.second.members();
    return !measures.empty() && measures.front().second["value"].exists();
  });
}

/// The more particular shapes come first.
constexpr auto json_formats = std::to_array<JsonFormat>({
    {Tool::benchgate, [](JsonView root) { return root["schema"].text().starts_with("benchgate."); },
     read_benchgate_results},
    {Tool::nvbench, [](JsonView root) { return root["benchmarks"].at(0)["states"].exists(); }, read_nvbench},
    {Tool::primbench, [](JsonView root) { return root["specializations"].is_list(); }, read_primbench_json},
    {Tool::pytest, [](JsonView root) { return root["benchmarks"].at(0)["stats"].is_object(); }, read_pytest},
    {Tool::googlecpp, [](JsonView root) { return root["benchmarks"].is_list(); }, read_google_json},
    {Tool::benchmarkdotnet, [](JsonView root) { return root["Benchmarks"].is_list(); }, read_benchmarkdotnet},
    {Tool::hyperfine, [](JsonView root) { return root["results"].at(0)["command"].exists(); },
     read_hyperfine},
    {Tool::julia, [](JsonView root) { return root.at(0)["Julia"].exists(); }, read_julia},
    {Tool::jmh, [](JsonView root) { return root.at(0)["primaryMetric"].exists(); }, read_jmh},
    {Tool::custom_smaller,
     [](JsonView root) { return root.at(0)["value"].exists() || root.at(0)["unit"].exists(); },
     read_value_list},
    {Tool::bencher, looks_like_bencher, read_bencher},
});

constexpr auto text_formats = std::to_array<TextFormat>({
    {Tool::googlecpp, read_google_csv},
    {Tool::googlecpp, read_google_console},
    {Tool::catch2, read_catch2_xml},
    {Tool::catch2, read_catch2_console},
    {Tool::primbench, read_primbench_csv},
    {Tool::cargo, read_cargo},
    {Tool::go, read_go},
    {Tool::benchmarkjs, read_benchmarkjs},
    {Tool::benchmarkluau, read_benchmarkluau},
});

bool allows(const ReadOptions& options, Tool tool) {
  if (!options.tool || options.tool == tool) return true;
  return (tool == Tool::cargo && options.tool == Tool::criterion) ||
         ((tool == Tool::custom_smaller || tool == Tool::csv) && stated_direction(options));
}

/// Every document that holds results, as when several programs wrote to one file. Others are log lines.
ResultSet read_json_documents(std::string_view text, const ReadOptions& options) {
  ResultSet all;
  for (std::string_view rest = text; skip_to_json(rest);) {
    const JsonDocument document(text, rest);
    const auto* format =
        std::ranges::find_if(json_formats, [&](const JsonFormat& one) { return one.fits(document.root()); });
    if (format == json_formats.end()) continue;
    if (!allows(options, format->tool)) {
      throw InputError(
          fmt::format("these are results of {}, not of {}", name_of(format->tool), name_of(*options.tool)));
    }
    ResultSet part = format->read(document.root(), options);
    if (part.benchmarks.empty()) throw InputError("it holds no benchmarks");
    if (all.benchmarks.empty()) {
      all = std::move(part);
    } else {
      std::ranges::move(part.benchmarks, std::back_inserter(all.benchmarks));
    }
  }
  return all;
}

Results read_text_formats(const Lines& lines, const ReadOptions& options) {
  Results found;
  Tool finder{};
  for (const TextFormat& format : text_formats) {
    if (!allows(options, format.tool) || (!found.empty() && finder == format.tool)) continue;
    Results results = format.read(lines, options);
    if (results.empty()) continue;
    if (!found.empty()) {
      throw InputError(fmt::format("it has results of both {} and {}; choose one with --tool",
                                   name_of(finder), name_of(format.tool)));
    }
    found = std::move(results);
    finder = format.tool;
  }
  return found;
}

ResultSet read_any(const std::string& text, const ReadOptions& options) {
  if (trim(text).empty()) throw InputError("it is empty");
  ResultSet results;
  try {
    results = read_json_documents(text, options);
  } catch (const InputError&) {
    // A line of a log may start like JSON, and not be.
    if (text.starts_with('{') || text.starts_with('[')) throw;
    results.benchmarks = read_text_formats(lines_of(text), options);
    if (results.benchmarks.empty()) throw;
  }
  if (!results.benchmarks.empty()) return results;

  // As in output that was copied from a web page.
  const std::string spaced = replace_all(std::string(text), "\u00A0", " ");
  const Lines lines = lines_of(spaced);
  results.benchmarks = read_text_formats(lines, options);
  // Last, because so much passes for a name and a number.
  std::string_view rest = text;
  if (results.benchmarks.empty() && allows(options, Tool::csv) && !skip_to_json(rest))
    results.benchmarks = read_plain_csv(lines, options);
  if (results.benchmarks.empty()) {
    throw InputError(options.tool
                         ? fmt::format("it holds no benchmarks in the format of {}", name_of(*options.tool))
                         : "it holds no benchmarks in any format that benchgate knows; have the program "
                           "write JSON, or a CSV of name, value and unit");
  }
  return results;
}

}  // namespace

ResultSet read_results(std::string bytes, const std::string& source, const ReadOptions& options) {
  try {
    ResultSet results = read_any(clean_text(std::move(bytes)), options);
    results.benchmarks = normalise_results(std::move(results.benchmarks), options);
    return results;
  } catch (const InputError& error) {
    throw InputError(printable(source) + ": " + error.what());
  }
}

Tool parse_tool(std::string_view name) {
  if (const auto tool = enum_named<Tool>(name)) return *tool;
  throw InputError(unknown_choice("tool", name, names_of(Tool{})));
}

}  // namespace benchgate
