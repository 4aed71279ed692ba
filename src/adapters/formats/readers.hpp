#pragma once

#include <optional>
#include <span>

#include "adapters/formats/result_format.hpp"
#include "core/util/error.hpp"

// What the readers share, and the few readers that read_results() calls in a way of their own.

namespace benchgate {

Results read_go(const Lines& lines, const ReadOptions& options);
Results read_triton_csv(const Lines& lines, const ReadOptions& options);
/// A table whose header has a column of names and one of values.
Results read_titled_csv(const Lines& lines, const ReadOptions& options);
/// Any lines that start with a name and a number.
Results read_untitled_csv(const Lines& lines, const ReadOptions& options);

/// Each line that holds a match of the options' pattern.
Results read_printed_lines(const Lines& lines, const ReadOptions& options);
/// A pattern with this group says that lines of one name are repetitions.
inline constexpr std::string_view repetition_group = "repetition";

/// llama-bench writes its tests as one list, or each as a document of its own. Pass them all.
ResultSet read_llama_bench(std::span<const JsonView> tests);

/// The failed assertions and exceptions in Catch2's XML, one a line.
std::string catch2_failures(const std::string& xml);

/// A result in any unit, whose direction the unit shows, or else is down. With no value, it has failed.
Result measured(std::string name, std::optional<double> value, std::string unit);

Result not_measured(std::string name, Status status, std::string message);

Testbed read_testbed(JsonView testbed);

/// What --tool or --metric says about the direction, for formats that any program may write.
std::optional<Better> stated_direction(const ReadOptions& options);

/// How to say that.
inline constexpr std::string_view direction_remedy =
    "add --tool customSmallerIsBetter or customBiggerIsBetter";

struct TooManyBenchmarks : InputError {
  using InputError::InputError;
};

/// Throws TooManyBenchmarks past the limit.
void check_benchmark_count(std::size_t count);

/// The items of a list that has one for each benchmark. Throws as above.
std::vector<JsonView> benchmark_entries(JsonView list);

/// Expresses a time in nanoseconds, and leaves any other unit as it is.
void normalise_unit(Result& result);

/// A number with commas between its thousands.
std::optional<double> parse_grouped(std::string text);

}  // namespace benchgate
