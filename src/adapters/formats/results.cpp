#include "adapters/formats/results.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/core.h>

#include "adapters/formats/csv_layout.hpp"
#include "adapters/formats/go_output.hpp"
#include "adapters/formats/normalise.hpp"
#include "adapters/formats/pattern_suggestion.hpp"
#include "adapters/formats/readers.hpp"
#include "adapters/formats/unreadable.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// In the order of the tools.
const std::map<Tool, ResultFormat>& result_formats() {
#define BENCHGATE_FORMAT_ENTRY(id, name, title) {Tool::id, id##_format()},
  static const std::map<Tool, ResultFormat> formats{BENCHGATE_TOOLS(BENCHGATE_FORMAT_ENTRY)};
#undef BENCHGATE_FORMAT_ENTRY
  return formats;
}

std::optional<std::pair<Tool, JsonReader>> reader_for(JsonView document) {
  for (const bool loose : {false, true}) {
    for (const auto& [tool, format] : result_formats()) {
      for (const JsonReader& reader : format.json) {
        if (reader.is_loose == loose && reader.fits(document)) return std::pair(tool, reader);
      }
    }
  }
  return std::nullopt;
}

bool is_llama_test(JsonView value) {
  return value["avg_ts"].exists() && value["n_prompt"].exists();
}

bool allows(const ReadOptions& options, Tool tool) {
  return !options.tool || options.tool == tool ||
         std::ranges::count(result_formats().at(*options.tool).borrows, tool) > 0;
}

void require_tool(const ReadOptions& options, Tool tool) {
  if (!allows(options, tool))
    throw InputError(
        fmt::format("these are results of {}, not of {}", name_of(tool), name_of(*options.tool)));
}

std::vector<JsonView> one_or_all(JsonView value) {
  return value.is_list() ? value.items() : std::vector{value};
}

void append(ResultSet& all, ResultSet part) {
  if (part.benchmarks.empty()) throw InputError("it holds no benchmarks");
  if (all.benchmarks.empty()) {
    all = std::move(part);
  } else {
    std::ranges::move(part.benchmarks, std::back_inserter(all.benchmarks));
  }
}

ResultSet read_go_events(const GoEvents& events, const ReadOptions& options) {
  const std::string output = events.text();
  ResultSet results;
  try {
    results.benchmarks = read_go(lines_of(output), options);
  } catch (const InputError& error) {
    throw InputError(std::string("in the output that its events hold, ") + error.what());
  }
  if (results.benchmarks.empty()) refuse_if_unreadable(output);
  return results;
}

/// Every document that holds results, as when several programs wrote to one file. Others are log lines.
ResultSet read_json_documents(std::string_view text, const ReadOptions& options) {
  ResultSet all;
  // These two tools spread one run over many documents.
  std::optional<GoEvents> go_events;
  std::vector<JsonView> llama_tests;
  std::deque<JsonDocument> documents;
  for (std::string_view rest = text; skip_to_json(rest);) {
    const JsonView root = documents.emplace_back(text, rest).root();
    if (is_llama_test(root) || is_llama_test(root.at(0))) {
      require_tool(options, Tool::llama_bench);
      std::ranges::copy(one_or_all(root), std::back_inserter(llama_tests));
      check_benchmark_count(llama_tests.size());
      continue;
    }
    if (const auto found = reader_for(root)) {
      require_tool(options, found->first);
      append(all, found->second.read(root, options));
    } else if (GoEvents::is_event(root) || GoEvents::is_event(root.at(0))) {
      require_tool(options, Tool::go);
      if (!go_events) go_events.emplace();
      for (const JsonView event : one_or_all(root)) go_events->add(event);
    }
    documents.pop_back();
  }
  if (!llama_tests.empty()) append(all, read_llama_bench(llama_tests));
  if (go_events) append(all, read_go_events(*go_events, options));
  return all;
}

Results read_text_formats(const Lines& lines, const ReadOptions& options) {
  Results found;
  Tool finder{};
  for (const auto& [tool, format] : result_formats()) {
    if (!allows(options, tool)) continue;
    Results results;
    for (const TextReader read : format.text) {
      if (results.empty()) results = read(lines, options);
    }
    if (results.empty()) continue;
    if (!found.empty()) {
      throw InputError(fmt::format("it has results of both {} and {}; choose one with --tool",
                                   name_of(finder), name_of(tool)));
    }
    found = std::move(results);
    finder = tool;
  }
  return found;
}

/// Last, and in this order, because so much passes for a name and a number.
Results read_tables(std::string_view text, const Lines& lines, const ReadOptions& options) {
  Results results;
  std::string_view rest = text;
  const bool has_json = skip_to_json(rest);
  if (!has_json && allows(options, Tool::csv)) results = read_titled_csv(lines, options);
  if (results.empty()) refuse_if_unreadable(text);
  if (!results.empty() || has_json) return results;
  try {
    if (allows(options, Tool::triton)) results = read_triton_csv(lines, options);
    if (results.empty() && allows(options, Tool::csv)) results = read_untitled_csv(lines, options);
  } catch (const TooManyBenchmarks&) {
    throw;
  } catch (const InputError& error) {
    // Sentences with commas can pass for such a table.
    const auto suggestion = options.tool ? std::nullopt : suggest_pattern(text);
    if (!suggestion || !suggestion->has_unit) throw;
    throw InputError(fmt::format("{}; if it is no table, then {}", error.what(), pattern_advice(text)));
  }
  return results;
}

Results read_lines(std::string_view text, const ReadOptions& options) {
  // As in output that was copied from a web page.
  const std::string spaced = replace_all(std::string(text), "\u00A0", " ");
  const Lines lines = lines_of(spaced);
  Results results = read_text_formats(lines, options);
  return results.empty() ? read_tables(spaced, lines, options) : results;
}

/// Reads ever longer beginnings of a huge text, so that one with too many benchmarks is never read whole.
void refuse_if_too_long(std::string_view text, const ReadOptions& options) {
  std::size_t end = 0;
  for (std::size_t lines = 0, next_try = limits::benchmarks + limits::benchmarks / 8; end < text.size();
       ++lines) {
    end = std::min(text.find('\n', end), text.size()) + 1;
    if (lines < next_try || end >= text.size()) continue;
    next_try *= 2;
    try {
      normalise_results(read_lines(text.substr(0, end), options), options);
    } catch (const TooManyBenchmarks&) {
      throw;
    } catch (const InputError&) {
      // The cut may have caused it. If not, reading the whole will meet it again.
      continue;
    }
  }
}

Results read_by_pattern(const std::string& text, const ReadOptions& options) {
  const std::string spaced = replace_all(text, "\u00A0", " ");
  Results results = read_printed_lines(lines_of(spaced), options);
  if (!results.empty()) return results;
  const std::string advice = pattern_advice(spaced);
  throw InputError("no line matches the pattern; " +
                   (advice.empty() ? "none holds a measurement either, so check the command" : advice));
}

ResultSet read_any(const std::string& text, const ReadOptions& options) {
  if (trim(text).empty()) throw InputError("it is empty");
  if (options.tool == Tool::pattern) return {read_by_pattern(text, options)};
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

  refuse_if_too_long(text, options);
  results.benchmarks = read_lines(text, options);
  if (results.benchmarks.empty() && options.tool && allows(options, Tool::csv)) {
    throw InputError(fmt::format(
        "it holds no benchmarks in the format of {}: it is no JSON list, and no table either, since no line "
        "has a name and a number in columns of their own",
        name_of(*options.tool)));
  }
  if (results.benchmarks.empty()) {
    if (const std::string advice = options.tool ? "" : pattern_advice(text); !advice.empty()) {
      const Lines lines = lines_of(text);
      const bool may_be_csv = find_untitled_layout(lines, true) && !find_untitled_layout(lines, false);
      throw InputError(
          (may_be_csv
               ? R"(its commas may separate columns or mark thousands; for columns, pass --tool csv or write tool = "csv"; for thousands, and )"
               : "it holds no benchmarks in any format that benchgate knows; ") +
          advice);
    }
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
