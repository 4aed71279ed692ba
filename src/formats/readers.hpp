#pragma once

#include <optional>

#include "formats/json_view.hpp"
#include "formats/text_input.hpp"
#include "model/project.hpp"

// One reader for each format. They throw InputError; read_results() adds the file's name, converts times,
// and tells apart names that repeat. A reader of text returns nothing if no line is in its format.

namespace benchgate {

using Results = std::vector<Result>;

ResultSet read_google_json(JsonView document, const ReadOptions& options);
ResultSet read_nvbench(JsonView document, const ReadOptions& options);
ResultSet read_primbench_json(JsonView document, const ReadOptions& options);
ResultSet read_julia(JsonView document, const ReadOptions& options);
ResultSet read_hyperfine(JsonView document, const ReadOptions& options);
ResultSet read_bencher(JsonView document, const ReadOptions& options);
ResultSet read_pytest(JsonView document, const ReadOptions& options);
ResultSet read_jmh(JsonView document, const ReadOptions& options);
ResultSet read_benchmarkdotnet(JsonView document, const ReadOptions& options);
ResultSet read_value_list(JsonView document, const ReadOptions& options);
ResultSet read_benchgate_results(JsonView document, const ReadOptions& options);

Results read_google_console(const Lines& lines, const ReadOptions& options);
Results read_google_csv(const Lines& lines, const ReadOptions& options);
Results read_primbench_csv(const Lines& lines, const ReadOptions& options);
Results read_cargo(const Lines& lines, const ReadOptions& options);
Results read_catch2_console(const Lines& lines, const ReadOptions& options);
Results read_catch2_xml(const Lines& lines, const ReadOptions& options);
Results read_go(const Lines& lines, const ReadOptions& options);
Results read_benchmarkjs(const Lines& lines, const ReadOptions& options);
Results read_benchmarkluau(const Lines& lines, const ReadOptions& options);
Results read_plain_csv(const Lines& lines, const ReadOptions& options);

/// The failed assertions and exceptions in Catch2's XML, one a line.
std::string catch2_failures(const std::string& xml);

/// A result in any unit, whose direction the unit shows, or else is down. With no value, it has failed.
Result measured(std::string name, std::optional<double> value, std::string unit);

Result not_measured(std::string name, Status status, std::string message);

Testbed read_testbed(JsonView testbed);

/// What --tool says about the direction, for formats that any program may write.
std::optional<Better> stated_direction(const ReadOptions& options);

/// Expresses a time in nanoseconds, and leaves any other unit as it is.
void normalise_unit(Result& result);

/// A number with commas between its thousands.
std::optional<double> parse_grouped(std::string text);

}  // namespace benchgate
