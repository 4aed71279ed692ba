#include "measure/trace/counters.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "adapters/formats/csv.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/names.hpp"

namespace benchgate::trace {
namespace {

struct NcuMetric {
  const char* id;
  const char* name;
  const char* unit;
  /// Values far below this say nothing, however they differ.
  double floor;
};

constexpr auto metrics = std::to_array<NcuMetric>({
    {"sm__warps_active.avg.pct_of_peak_sustained_active", "Occupancy", "%", 1},
    {"dram__bytes_read.sum", "DRAM reads", "B", 1e6},
    {"dram__bytes_write.sum", "DRAM writes", "B", 1e6},
    {"lts__t_sector_hit_rate.pct", "L2 hit rate", "%", 10},
    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", "Bank conflicts", "", 1e4},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "Global load sectors", "", 1e3},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "Global store sectors", "", 1e3},
    {"smsp__inst_executed.sum", "Instructions executed", "", 1e3},
});

/// What to pass to --metrics. ncu fails for a name, or an expression, that the chip has no counter for.
/// Blackwell's GB20x call their DRAM counters dram__bytes_op_read and _op_write, and chips without memory of
/// their own have none. So the sums share one expression, which matches something on every chip.
std::string wanted_metrics() {
  std::string names;
  std::vector<std::string> sums;
  for (const NcuMetric& metric : metrics) {
    const std::string id = metric.id;
    if (id.ends_with(".sum")) {
      sums.push_back(replace_all(id.substr(0, id.find('.')), "dram__bytes_", "dram__bytes_(op_)?"));
    } else {
      names += id + ',';
    }
  }
  return fmt::format(R"({}regex:^({})\.sum$)", names, fmt::join(sums, "|"));
}

/// After ncu's own messages come the titles, the units, and a line for each launch.
std::map<std::string, double> read_counters(const std::string& file) {
  const Lines lines = lines_of(file);
  const auto titles =
      std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with("\"ID\","); });
  if (lines.end() - titles < 3) return {};
  const std::vector<std::string> ids = csv_cells(titles[0], ',');
  const std::vector<std::string> cells = csv_cells(titles[2], ',');
  std::map<std::string, double> values;
  for (std::size_t i = 0; i < std::min(ids.size(), cells.size()); ++i) {
    if (const auto value = parse_number(replace_all(cells[i], ",", "")); value >= 0)
      values[replace_all(ids[i], "dram__bytes_op_", "dram__bytes_")] = *value;
  }
  return values;
}

}  // namespace

std::optional<LaunchChoice> choose_launch(const Trace& trace, const Activity& kernel, Side side) {
  const Usage& blamed = kernel.usage[side];
  const auto is_blamed = [&](const Event& event) {
    const Operation& one = trace.operations[event.operation];
    return one.kind == ActivityKind::kernel && trace.names[one.name] == kernel.name_on(side) &&
           one.usage.launch == blamed.launch && one.usage.code == blamed.code;
  };
  const auto last = std::ranges::find_if(trace.timeline.rbegin(), trace.timeline.rend(), is_blamed);
  if (last == trace.timeline.rend()) return std::nullopt;
  // Other arguments show only in how long a launch takes.
  const auto chosen = std::ranges::find_if(trace.timeline, [&](const Event& event) {
    return is_blamed(event) && std::abs(event.duration - last->duration) <= last->duration / 4;
  });
  const std::size_t name = trace.operations[chosen->operation].name;
  // The timeline may lack its start, but the totals are whole.
  double earlier = 0;
  for (const Operation& one : trace.operations) earlier += one.name == name ? one.usage.count : 0;
  earlier -= double(std::count_if(chosen, trace.timeline.end(), [&](const Event& event) {
    return trace.operations[event.operation].name == name;
  }));
  return LaunchChoice{trace.symbols[name], std::size_t(std::clamp(earlier, 0.0, 1e15))};
}

std::string counting_script(const std::string& ncu, const LaunchChoice& launch, bool marks_its_start,
                            const fs::path& file, const std::string& script) {
  // It writes numbers as the locale does.
  return fmt::format(
      "LC_ALL=C BENCHGATE_PROFILES=1 {} --clock-control none --target-processes all --profile-from-start {} "
      "--kernel-name-base mangled "
      "--kernel-name {} --launch-skip {} --launch-count 1 --metrics {} --csv --page raw --print-units base "
      "--log-file {} /bin/sh -c {}",
      shell_quote(ncu), marks_its_start ? "off" : "on", shell_quote(launch.symbol), launch.skip,
      shell_quote(wanted_metrics()), shell_quote(file.string()), shell_quote(script));
}

std::vector<HardwareCounter> changed_counters(const Sides<std::string>& files) {
  constexpr std::size_t most_shown = 3;
  const double least_change = std::log(1.05);
  const Sides<std::map<std::string, double>> values{read_counters(files.previous),
                                                    read_counters(files.current)};
  std::multimap<double, HardwareCounter, std::greater<>> by_change;
  for (const auto& [id, name, unit, floor] : metrics) {
    if (!values.previous.contains(id) || !values.current.contains(id)) continue;
    const Sides<double> value{values.previous.at(id), values.current.at(id)};
    const double change = std::abs(std::log((value.current + floor) / (value.previous + floor)));
    if (change >= least_change) by_change.insert({change, {name, unit, value}});
  }
  std::vector<HardwareCounter> counters;
  for (const auto& [change, counter] : by_change) {
    if (counters.size() < most_shown) counters.push_back(counter);
  }
  return counters;
}

std::string profile_command(const std::string& kernel, std::size_t skip, const std::string& command) {
  const std::string function = machine_code::without_arguments(kernel);
  const bool is_simple =
      command.find_first_of(";&|<>()$`\n") == std::string::npos && command.find('=') >= command.find(' ');
  return fmt::format("ncu --clock-control none --set full {}-c 1 -k {} {}",
                     skip > 0 ? fmt::format("-s {} ", skip) : "",
                     shell_quote(function.substr(function.rfind(':') + 1)),
                     is_simple ? command : "sh -c " + shell_quote(command));
}

}  // namespace benchgate::trace
