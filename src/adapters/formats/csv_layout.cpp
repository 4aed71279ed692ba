#include "adapters/formats/csv_layout.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "adapters/formats/csv.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"

namespace benchgate {
namespace {

constexpr const char* name_titles = "name|benchmark|benchmark.name|test|kernel";

template <typename Test>
std::size_t first_column(const std::vector<std::string>& titles, const Test& fits) {
  const auto found = std::ranges::find_if(titles, fits);
  return found == titles.end() ? std::string::npos : static_cast<std::size_t>(found - titles.begin());
}

/// A size is more often what a benchmark was given than what it measured.
bool is_measurement(const std::string& title) {
  const Heading heading = read_heading(title);
  return heading.is_contradictory || (heading.better && !conversion_factor(heading.unit, "B"));
}

void sort_other_columns(CsvLayout& layout) {
  static const RE2 repetition(
      "(?i)(?:run|rep|repeat|repetition|trial|iter|iteration|sample|round|attempt)(?:.?(?:id|index|idx|no|"
      "number))?");
  static const RE2 statistic(
      R"((?i)(?:.*[ _])?(?:min|max|mean|avg|average|median|std|std.?dev|stdev|deviation|variance|cv|err|error|noise|range|p\d\d)(?:[ _(\[].*)?)");
  // A count that the harness calibrates changes just when the speed does, so it must stay out of the name.
  static const RE2 bookkeeping(
      "(?i)|#|id|index|date|timestamp|commit|sha|revision|status|notes?|comment|"
      "(?:n|num)?.?(?:samples|runs|iterations|iters|calls|loops|reps|repeats|repetitions|rounds)");
  for (std::size_t i = 0; i < layout.titles.size(); ++i) {
    const std::string& title = layout.titles[i];
    if (i == layout.name || i == layout.value || i == layout.unit || RE2::FullMatch(title, bookkeeping))
      continue;
    if (RE2::FullMatch(title, repetition)) {
      layout.has_repetitions = true;
    } else {
      const bool is_given = i < layout.value && lower_case(title) == "duration";
      (!is_given && (is_measurement(title) || RE2::FullMatch(title, statistic)) ? layout.counters
                                                                                : layout.parameters)
          .push_back(i);
    }
  }
}

/// `name` is the column of names, or npos to find it by its title.
std::optional<CsvLayout> layout_with(std::vector<std::string> titles, char separator, std::size_t name) {
  static const RE2 name_title(std::string("(?i)") + name_titles);
  static const RE2 value_title(
      R"((?i)(?:value|time|result|score|duration|mean|median)(?: *[(\[](.+)[)\]]|_(\w+))?)");
  static const RE2 unit_title("(?i)units?");
  const auto titled = [&](const RE2& pattern) {
    return first_column(titles, [&](const std::string& title) { return RE2::FullMatch(title, pattern); });
  };
  CsvLayout layout{.separator = separator, .name = std::min(name, titled(name_title))};
  if (layout.name == std::string::npos) return std::nullopt;
  layout.unit = titled(unit_title);
  layout.value = titled(value_title);
  // A result follows what it was measured for, so a duration before another time is a parameter.
  const auto is_later_result = [&](const std::string& title) {
    return &title > &titles[layout.value] && is_measurement(title);
  };
  if (layout.value == std::string::npos) {
    layout.value = first_column(titles, is_measurement);
  } else if (lower_case(titles[layout.value]) == "duration" && std::ranges::any_of(titles, is_later_result)) {
    layout.value = first_column(titles, is_later_result);
  }
  if (layout.value == std::string::npos && titles.size() == (layout.unit == 2 ? 3U : 2U) && name == 0)
    layout.value = 1;
  if (layout.value == std::string::npos || layout.value == layout.name) return std::nullopt;
  layout.heading = read_heading(titles[layout.value]);
  std::string bracketed;
  std::string suffixed;
  if (layout.heading.unit.empty() && RE2::FullMatch(titles[layout.value], value_title, &bracketed, &suffixed))
    layout.heading.unit = bracketed + suffixed;
  layout.titles = std::move(titles);
  sort_other_columns(layout);
  return layout;
}

bool is_quantity(const std::string& cell, char separator) {
  const std::string number = split_quantity(cell).first;
  const LocalNumbers numbers(separator);
  return numbers.read(number) || numbers.is_ambiguous(number);
}

/// If any word could be a unit, a sentence such as "25 measurements, 100 runs" would be a row.
bool has_no_strange_unit(const std::string& cell) {
  const std::string unit = split_quantity(cell).second;
  return unit.empty() || direction_of(unit);
}

/// The line above the row, if it could be its titles.
std::optional<CsvLayout> layout_above(const Lines& lines, std::size_t row, std::size_t width,
                                      char separator) {
  while (row > 0 && trim(lines[row - 1]).empty()) --row;
  if (row == 0) return std::nullopt;
  const auto titles = csv_cells(lines[row - 1], separator);
  if (titles.size() != width || titles[1].empty() || means_no_value(titles[1])) return std::nullopt;
  return layout_with(titles, separator, 0);
}

/// "copy reached 1,200.5 GB/s" is no row named "copy reached 1", unless a line right below it can only be a
/// row.
bool may_all_be_sentences(const Lines& lines, std::size_t first) {
  static const RE2 thousands(R"([^,]*[\s:=]\d{1,3},\d{3}(?:\.\d+)? +\pL[^,]*)");
  static const RE2 row(R"([^,]+, *\d[\d.]* ?[^,\s]*\s*)");
  const auto other = std::find_if_not(lines.begin() + std::ptrdiff_t(first), lines.end(),
                                      [](std::string_view line) { return RE2::FullMatch(line, thousands); });
  return RE2::FullMatch(lines[first], thousands) && (other == lines.end() || !RE2::FullMatch(*other, row));
}

}  // namespace

std::pair<std::string, std::string> split_quantity(const std::string& cell) {
  static const RE2 quantity(R"((.*\d) ?([\pL%][^\d]*))");
  std::pair<std::string, std::string> parts;
  const bool ends_in_digit = !cell.empty() && cell.back() >= '0' && cell.back() <= '9';
  return !ends_in_digit && RE2::FullMatch(cell, quantity, &parts.first, &parts.second)
             ? parts
             : std::pair(cell, std::string());
}

std::optional<CsvLayout> find_titled_layout(const Lines& lines) {
  static const RE2 has_name_title(std::string("(?i)") + name_titles);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!RE2::PartialMatch(lines[i], has_name_title)) continue;
    for (const char separator : csv_separators) {
      if (lines[i].find(separator) == std::string_view::npos) continue;
      const auto cells = csv_cells(lines[i], separator);
      // A row of a benchmark called "test" is no header, whatever its unit.
      if (std::ranges::any_of(cells, [&](const std::string& cell) { return is_quantity(cell, separator); }))
        continue;
      if (auto layout = layout_with(cells, separator, std::string::npos)) {
        layout->first_row = i + 1;
        return layout;
      }
    }
  }
  return std::nullopt;
}

std::optional<CsvLayout> find_untitled_layout(const Lines& lines, bool is_known_csv) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char separator : csv_separators) {
      if (lines[i].find(separator) == std::string_view::npos) continue;
      const auto cells = csv_cells(lines[i], separator);
      if (cells.size() < 2 || cells[0].empty()) continue;
      const bool may_be_sentence = lines[i].find(std::string{separator, ' '}) != std::string_view::npos;
      const auto is_figure = [&](const std::string& cell) {
        return is_quantity(cell, separator) && (!may_be_sentence || has_no_strange_unit(cell));
      };
      if (std::none_of(cells.begin() + 1, cells.end(), is_figure)) continue;
      auto layout = layout_above(lines, i, cells.size(), separator);
      if (!layout && separator == ',' && !is_known_csv && may_all_be_sentences(lines, i)) return std::nullopt;
      if (!layout && cells.size() <= 3 && is_figure(cells[1])) layout = CsvLayout{.separator = separator};
      if (!layout) continue;
      layout->first_row = i;
      return layout;
    }
  }
  return std::nullopt;
}

}  // namespace benchgate
