#include "adapters/formats/nvbench_csv.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/nvbench_names.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

struct SummaryColumn {
  std::string_view title;
  /// The tag that the JSON has for it.
  std::string_view tag;
  double scale = 1;
};

/// The times come first, in the order in which one is chosen as the value.
constexpr auto summary_columns = std::to_array<SummaryColumn>({
    {"gpu time (sec)", "nv/cold/time/gpu/mean", 1e9},
    {"cpu time (sec)", "nv/cold/time/cpu/mean", 1e9},
    {"batch gpu (sec)", "nv/batch/time/gpu/mean", 1e9},
    {"elem/s (elem/sec)", "nv/cold/bw/item_rate"},
    {"globalmem bw (bytes/sec)", "nv/cold/bw/global/bytes_per_second"},
    {"bwutil", "nv/cold/bw/global/utilization"},
    {"bwpeak", "nv/cold/bw/global/utilization"},
});
constexpr std::size_t time_columns = 3;

/// nvbench adds a column when a row first needs it, so a later benchmark's axes stand among the summaries.
class NvbenchTable {
 public:
  NvbenchTable(const Lines& lines, std::size_t header, char separator, std::span<const CsvRecord> records)
      : lines_(lines),
        titles_(csv_cells(lines[header], separator)),
        lower_(csv_cells(lower_case(lines[header]), separator)),
        benchmark_(column("benchmark")),
        device_(column("device")),
        model_(column("device name")),
        skipped_(column("skipped")),
        numbers_(separator) {
    if (column(summary_columns.front().title) < skipped_)
      refuse_line(lines, header,
                  "its columns have been moved, and only their order tells an axis from a result");
    for (const CsvRecord& record : records) {
      if (record.cells.size() <= skipped_ ||
          (!is_skipped(record) && lower_case(record.cell(skipped_)) != "no"))
        refuse_line(lines, record.line,
                    "its Skipped is neither Yes nor No; if a name has a comma, which nvbench does not quote, "
                    "use --json");
      if (record.cells.size() < titles_.size() && &record == &records.back() &&
          records.front().cells.size() == titles_.size())
        refuse_line(lines, record.line, "this row is cut short");
      for (const SummaryColumn& summary : summary_columns)
        numbers_.observe(record.cell(column(summary.title)));
    }
    const auto is_absent = [&](const SummaryColumn& time) { return column(time.title) == lower_.size(); };
    if (std::ranges::all_of(std::span(summary_columns).first(time_columns), is_absent) &&
        !std::ranges::all_of(records, [&](const CsvRecord& record) { return is_skipped(record); }))
      refuse_line(lines, header, "it has no column titled GPU Time (sec)");
    // The first row's axes all stand before "Skipped".
    for (std::size_t i = skipped_ + 1; i < titles_.size() && !records.empty(); ++i) {
      if (!records.front().cell(i).empty() || is_summary_title(lower_[i])) summaries_.insert(i);
    }
  }

  void read(std::span<const CsvRecord> records, DeviceNames& devices, Results& results) const {
    while (!records.empty()) {
      const auto others = std::ranges::find_if(records, [&](const CsvRecord& record) {
        return record.cell(benchmark_) != records.front().cell(benchmark_);
      });
      read_benchmark({records.begin(), others}, devices, results);
      records = {others, records.end()};
    }
  }

 private:
  /// The last, since an axis may be titled like a summary.
  std::size_t column(std::string_view title) const {
    for (std::size_t i = lower_.size(); i-- > 0;) {
      if (lower_[i] == title) return i;
    }
    return lower_.size();
  }

  bool is_skipped(const CsvRecord& record) const { return lower_case(record.cell(skipped_)) == "yes"; }

  bool is_power(std::size_t i) const { return i < lower_.size() && lower_[i].ends_with(" (pow2)"); }

  static bool is_summary_title(const std::string& title) {
    return title.ends_with("sec)") || title.ends_with("(bytes)") || title == "noise" || title == "samples" ||
           title == "batch" || title == "bwutil" || title == "bwpeak" || title.empty();
  }

  /// A late column of numbers could be a count of elements, so it is an axis only if the rows need it to
  /// differ.
  std::vector<std::size_t> axis_columns(std::span<const CsvRecord> states) const {
    std::vector<std::size_t> axes;
    std::vector<std::size_t> doubtful;
    for (std::size_t i = 0; i < titles_.size(); ++i) {
      const auto has_text = [&](const CsvRecord& state) { return !state.cell(i).empty(); };
      if (i == benchmark_ || i == device_ || i == model_ || i == skipped_ || summaries_.contains(i) ||
          (i > 0 && is_power(i - 1)) || std::ranges::none_of(states, has_text))
        continue;
      const bool is_certain =
          i < skipped_ ||
          std::ranges::any_of(
              states,
              [&](const CsvRecord& state) {
                return has_text(state) && (is_skipped(state) ||
                                           (!numbers_.read(state.cell(i)) && !means_no_value(state.cell(i))));
              });
      if (is_certain) {
        axes.push_back(i);
      } else if (std::ranges::all_of(states, has_text)) {
        doubtful.push_back(i);
      }
    }
    std::size_t distinct = count_distinct(states, axes);
    for (const std::size_t i : doubtful) {
      axes.push_back(i);
      // Every value of an axis occurs with every value of the others, unlike a measurement.
      const std::size_t more = count_distinct(states, axes);
      const std::size_t values = count_distinct(states, {i}) / count_distinct(states, {});
      if (more > distinct && more == distinct * values) {
        distinct = more;
      } else {
        axes.pop_back();
      }
    }
    std::ranges::sort(axes);
    return axes;
  }

  std::size_t count_distinct(std::span<const CsvRecord> states,
                             const std::vector<std::size_t>& columns) const {
    std::set<std::string> keys;
    for (const CsvRecord& state : states) {
      std::string key = state.cell(device_);
      for (const std::size_t i : columns) key += '\0' + state.cell(i);
      keys.insert(std::move(key));
    }
    return keys.size();
  }

  std::vector<NvbenchAxis> axes_of(const CsvRecord& state, std::span<const std::size_t> columns) const {
    std::vector<NvbenchAxis> axes;
    for (const std::size_t i : columns) {
      const std::string& text = state.cell(i);
      if (text.empty()) continue;
      const bool may_be_float = text.find_first_of(".,eE") != std::string::npos;
      axes.push_back({is_power(i) ? titles_[i].substr(0, titles_[i].rfind(" (")) : titles_[i], text,
                      may_be_float ? numbers_.read(text) : std::nullopt});
    }
    return axes;
  }

  void read_benchmark(std::span<const CsvRecord> states, DeviceNames& devices, Results& results) const {
    const std::vector<std::size_t> columns = axis_columns(states);
    FloatAxes floats;
    for (const CsvRecord& state : states) {
      for (const NvbenchAxis& axis : axes_of(state, columns)) {
        if (axis.number) floats.add(axis.name, *axis.number);
      }
    }
    for (const CsvRecord& state : states) {
      Result& result =
          results.emplace_back(name_nvbench_state(state.cell(benchmark_), axes_of(state, columns), floats));
      result.scope = devices.of(state.cell(device_), state.cell(model_));
      if (is_skipped(state)) {
        result.status = Status::skipped;
        result.message = "nvbench skipped it, and only its JSON says why";
      } else {
        add_figures(state, result);
      }
    }
  }

  void add_figures(const CsvRecord& state, Result& result) const {
    bool has_time = false;
    for (std::size_t i = 0; i < summary_columns.size(); ++i) {
      const auto& [title, tag, scale] = summary_columns[i];
      const std::size_t place = column(title);
      if (place <= skipped_ || place == lower_.size() || means_no_value(state.cell(place))) continue;
      const auto figure = numbers_.read(state.cell(place));
      if (!figure) refuse_line(lines_, state.line, "its " + titles_[place] + " is not one clear number");
      if (has_time || i >= time_columns) {
        result.counters[std::string(tag)] = scale * *figure;
        continue;
      }
      has_time = true;
      result.value = scale * *figure;
      const bool has_noise = place + 1 < lower_.size() && lower_[place + 1] == "noise";
      if (const auto noise = numbers_.read(state.cell(place + 1)); noise && has_noise)
        result.deviation = *noise * result.value;
    }
    if (has_time) return;
    result.status = Status::failed;
    result.message = "it has no time";
  }

  const Lines& lines_;
  std::vector<std::string> titles_;
  std::vector<std::string> lower_;
  std::size_t benchmark_;
  std::size_t device_;
  std::size_t model_;
  std::size_t skipped_;
  LocalNumbers numbers_;
  std::set<std::size_t> summaries_;
};

bool is_nvbench_header(const std::vector<std::string>& cells) {
  const auto has = [&](const char* title) {
    return std::ranges::any_of(cells, [&](const std::string& cell) { return lower_case(cell) == title; });
  };
  return cells.size() > 3 && has("skipped") && has("benchmark") && has("device name");
}

Results read_nvbench_tables(const Lines& lines, std::size_t first, char separator) {
  std::vector<CsvRecord> records = csv_records(lines, first, separator);
  // nvbench's log, which `--csv stdout` leaves around the table.
  std::erase_if(records, [](const CsvRecord& record) { return record.cells.size() == 1; });
  Results results;
  DeviceNames devices;
  // Each program that wrote to the file has a header of its own.
  for (auto header = records.begin(); header != records.end();) {
    const auto end = std::find_if(header + 1, records.end(),
                                  [](const CsvRecord& record) { return is_nvbench_header(record.cells); });
    const std::span<const CsvRecord> rows(header + 1, end);
    NvbenchTable(lines, header->line, separator, rows).read(rows, devices, results);
    header = end;
  }
  number_namesakes(results);
  return results;
}

}  // namespace

Results read_nvbench_csv(const Lines& lines, const ReadOptions& /*options*/) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lower_case(lines[i]).find("skipped") == std::string::npos) continue;
    for (const char separator : csv_separators) {
      if (is_nvbench_header(csv_cells(lines[i], separator))) return read_nvbench_tables(lines, i, separator);
    }
  }
  return {};
}

}  // namespace benchgate
