#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/heading.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// What `perf_report` saves: the columns of a point, and then one for each provider. Nothing marks where
/// those begin, except that newer versions end each provider's title in the plot's label, as in "Triton
/// (GB/s)".
class TritonTable {
 public:
  TritonTable(const Lines& lines, std::size_t header, char separator)
      : lines_(lines),
        header_(header),
        titles_(csv_cells(lines[header], separator)),
        rows_(csv_records(lines, header + 1, separator)),
        numbers_(separator) {
    while (titles_.back().empty()) titles_.pop_back();
    std::erase_if(
        rows_, [&](const CsvRecord& row) { return row.cells.size() == 1 || row.cell(0) == titles_.front(); });
    for (const CsvRecord& row : rows_) {
      if (row.cells.size() < titles_.size()) refuse_line(lines, row.line, "this row is cut short");
      for (const std::string& cell : row.cells) numbers_.observe(cell);
    }
    // Remarks that were added in a spreadsheet.
    while (titles_.size() > 2 && !has_number(titles_.size() - 1) && has_word(titles_.size() - 1))
      titles_.pop_back();
    label_ = shared_label();
    sort_columns();
  }

  Results read(std::optional<Better> stated) const {
    Results results;
    for (const std::size_t column : providers_) {
      const std::string& title = titles_[column];
      const Heading heading = read_heading(label_.empty() ? title : label_);
      if (!stated && !heading.better) {
        refuse_line(lines_, header_,
                    fmt::format("{} does not show which way is better; {}", abbreviate(printable(title), 100),
                                direction_remedy));
      }
      const std::string provider =
          title.substr(0, title.size() - (title.ends_with(label_) ? label_.size() : 0));
      check_benchmark_count(results.size() + rows_.size());
      for (const CsvRecord& row : rows_) {
        Result& result = results.emplace_back(
            read_cell(row, column, provider, heading.better || !label_.empty() ? heading.unit : ""));
        result.metric.better = stated ? *stated : *heading.better;
      }
    }
    refuse_namesakes(results, "give each point once, and list every argument that varies in x_names");
    return results;
  }

 private:
  /// With its brackets and the space before them. Empty if there is none.
  std::string shared_label() const {
    std::string last;
    for (const std::string& title : titles_)
      if (title.ends_with(')')) last = title;
    int depth = 0;
    std::size_t start = last.size();
    while (start > 0) {
      --start;
      depth += last[start] == ')' ? 1 : last[start] == '(' ? -1 : 0;
      if (depth == 0) break;
    }
    if (start < 2 || last[start - 1] != ' ') return {};
    std::string label = last.substr(start - 1);
    const auto users =
        std::ranges::count_if(titles_, [&](const std::string& title) { return title.ends_with(label); });
    // Providers with units of their own share no label.
    const bool others_differ = std::any_of(titles_.begin() + 1, titles_.end(), [&](const std::string& title) {
      return !title.ends_with(label) && title.ends_with(')') && read_heading(title).better;
    });
    return !others_differ && static_cast<std::size_t>(users) < titles_.size() &&
                   (users > 1 || label == " ()" || read_heading(label).better)
               ? label
               : "";
  }

  bool is_number(const std::string& cell) const { return numbers_.read(cell) || numbers_.is_ambiguous(cell); }

  bool has_number(std::size_t column) const {
    return std::ranges::any_of(rows_, [&](const CsvRecord& row) { return is_number(row.cell(column)); });
  }

  bool has_word(std::size_t column) const {
    return std::ranges::any_of(rows_, [&](const CsvRecord& row) {
      return !is_number(row.cell(column)) && !means_no_value(row.cell(column));
    });
  }

  void sort_columns() {
    // perf_report's subtraction of two providers, and figures of spread.
    static const RE2 derived("Diff|(?i:std|std.?dev|stdev|.*-min|.*-max)");
    for (std::size_t column = 0; column < titles_.size(); ++column) {
      if (column > 1 && RE2::FullMatch(titles_[column], derived)) continue;
      const bool is_point =
          !label_.empty()
              ? !titles_[column].ends_with(label_)
              : column == 0 || (providers_.empty() && column + 1 < titles_.size() && holds_points(column));
      (is_point ? points_ : providers_).push_back(column);
    }
    for (const std::size_t column : points_) {
      if (!has_number(column)) continue;
      for (const CsvRecord& row : rows_) {
        if (!is_number(row.cell(column)) && row.cell(column) != "None" &&
            (column == 0 || !row.cell(column).empty()))
          refuse_line(
              lines_, row.line,
              "unlike the other rows, it has no number for " + abbreviate(printable(titles_[column]), 100));
      }
    }
  }

  /// Whole numbers, words, or a few values that each recur, none of which a measurement gives.
  bool holds_points(std::size_t column) const {
    // A point's titles are the names of a Python function's arguments. A provider's are written for a legend.
    static const RE2 argument("[a-z_][a-z_0-9]*|[A-Z_][A-Z_0-9]*|[A-Za-z][A-Za-z_0-9]?|[A-Z]_[a-z]+");
    static const RE2 library("(?i)triton|torch|blas|dnn|cuda|cutlass|flash|liger|naive|baseline|eager|ours");
    const std::string& title = titles_[column];
    const bool is_argument = RE2::FullMatch(title, argument) && !RE2::PartialMatch(title, library) &&
                             (title.size() <= 2 || !read_heading(title).better);
    std::map<std::string, int> uses;
    std::set<std::string> points;
    bool is_whole = true;
    for (const CsvRecord& row : rows_) {
      if (means_no_value(row.cell(column))) return false;
      const auto number = numbers_.read(row.cell(column));
      if (!number && !numbers_.is_ambiguous(row.cell(column))) return is_argument || &row == &rows_.front();
      is_whole = is_whole && number && *number == std::floor(*number);
      ++uses[row.cell(column)];
      points.insert(with_axes("", point_of(row)));
    }
    return (is_whole && is_argument) ||
           (points.size() < rows_.size() && uses.size() > 1 &&
            std::ranges::all_of(uses, [](const auto& use) { return use.second > 1; }));
  }

  Axes point_of(const CsvRecord& row) const {
    Axes axes;
    for (const std::size_t i : points_) {
      if (numbers_.is_ambiguous(row.cell(i))) refuse_mark(row);
      const auto number = numbers_.read(row.cell(i));
      axes.emplace_back(titles_[i], number ? point_text(*number) : row.cell(i));
    }
    return axes;
  }

  [[noreturn]] void refuse_mark(const CsvRecord& row) const {
    refuse_line(lines_, row.line,
                "are the marks in this row for decimals or thousands? Write it without thousands marks");
  }

  Result read_cell(const CsvRecord& row, std::size_t column, const std::string& provider,
                   const std::string& unit) const {
    const std::string& cell = row.cell(column);
    const auto value = numbers_.read(cell);
    if (!value && numbers_.is_ambiguous(cell)) refuse_mark(row);
    if (!value && !means_no_value(cell))
      refuse_line(lines_, row.line,
                  "its value for " + abbreviate(printable(provider), 100) + " is not a number");
    const Axes point = point_of(row);
    Result result = measured(with_axes(provider, point), value, unit);
    result.axes = point;
    // 0.1.0 read a table of two columns as names and values.
    if (titles_.size() == 2) add_alias(result, row.cell(0));
    return result;
  }

  const Lines& lines_;
  std::size_t header_;
  std::vector<std::string> titles_;
  std::vector<CsvRecord> rows_;
  LocalNumbers numbers_;
  std::string label_;
  std::vector<std::size_t> points_;
  std::vector<std::size_t> providers_;
};

/// Titles above a row of numbers. Only --tool can tell that a point which is a word is no benchmark's name.
bool starts_table(const Lines& lines, std::size_t header, char separator, bool is_known) {
  if (lines[header].find(separator) == std::string_view::npos) return false;
  const LocalNumbers numbers(separator);
  const auto is_number = [&](const std::string& cell) {
    return numbers.read(cell) || numbers.is_ambiguous(cell);
  };
  auto titles = csv_cells(lines[header], separator);
  const std::size_t width = titles.size();
  while (!titles.empty() && titles.back().empty()) titles.pop_back();
  if (titles.size() < 2 || std::ranges::count(titles, "") > 0 || is_number(titles[0]) ||
      (!is_known && is_number(titles[1])))
    return false;
  // A column of units belongs to a table of names and values.
  if (std::ranges::any_of(titles,
                          [](const std::string& title) { return lower_case(title).starts_with("unit"); }))
    return false;
  // One bad row must be refused, and not have the table taken for another kind.
  std::size_t tries = titles.size() > 2 ? 2 : 1;
  for (std::size_t next = header + 1; next < lines.size() && tries > 0; ++next) {
    if (lines[next].find_first_not_of(std::string{separator, ' '}) == std::string_view::npos) continue;
    --tries;
    const auto cells = csv_cells(lines[next], separator);
    if (cells.size() < titles.size() || cells.size() > width + 1) return false;
    if ((is_known || is_number(cells[0])) &&
        (std::any_of(cells.begin() + 1, cells.end(), is_number) || means_no_value(cells[1])))
      return true;
  }
  return false;
}

}  // namespace

Results read_triton_csv(const Lines& lines, const ReadOptions& options) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char separator : csv_separators) {
      if (starts_table(lines, i, separator, options.tool == Tool::triton))
        return TritonTable(lines, i, separator).read(stated_direction(options));
    }
  }
  return {};
}

ResultFormat triton_format() {
  return {};
}

}  // namespace benchgate
