#include <algorithm>
#include <set>

#include "adapters/formats/go_output.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// "BenchmarkA-8" as "BenchmarkA" and "8". The number may be empty.
std::pair<std::string, std::string> split_number(const std::string& name) {
  const std::size_t dash = name.find_last_not_of("0123456789");
  const std::size_t digits = name.size() - dash - 1;
  if (name[dash] != '-' || digits == 0 || digits > 6 || name[dash + 1] == '0') return {name, ""};
  return {name.substr(0, dash), name.substr(dash + 1)};
}

bool is_sub_benchmark(const std::string& name) {
  return name.find('/') != std::string::npos;
}

/// Go ends a name in the count of CPUs unless that is one, but a sub-benchmark's own name may end in a number
/// too. One package's results, taken together, show which it is.
class CpuCounts {
 public:
  void add(const std::string& name) {
    const std::string number = split_number(name).second;
    names_.insert(name);
    endings_.insert(number);
    // A function's name has no dash.
    if (!is_sub_benchmark(name)) certain_.insert(number);
  }

  bool is_certain() const { return !certain_.empty(); }

  bool ends_in_count(const std::string& name) const {
    const auto [stem, number] = split_number(name);
    if (number.empty() || !is_sub_benchmark(name)) return !number.empty();
    // With -cpu 1,2, "A/n-2" on one CPU has "A/n-2-2" beside it.
    if (is_certain())
      return certain_.contains(number) && (!certain_.contains("") || !names_.contains(name + '-' + number));
    return endings_.empty() || (endings_.size() == 1 && endings_.contains(number)) || names_.contains(stem);
  }

 private:
  std::set<std::string> names_;
  std::set<std::string> endings_;
  std::set<std::string> certain_;
};

std::string cpu_qualifier(const std::string& number) {
  return " (" + (number.empty() ? "1 CPU" : number + " CPUs") + ')';
}

/// Names rows as github-action-benchmark does: with the package if there are several, and with the unit if
/// the line has several.
class GoNamer {
 public:
  GoNamer(const GoOutput& output, const ReadOptions& options)
      : output_(output), options_(options), shows_packages_(options.go_package_suffix) {
    for (const GoLine& line : output.lines) {
      shows_packages_ = shows_packages_ || line.package != output.lines.front().package;
      CpuCounts& counts = cpus_[line.package];
      if (line.status == Status::ok) counts.add(line.name);
      if (line.status == Status::failed && is_sub_benchmark(line.name))
        failed_parents_.emplace(line.package, line.name.substr(0, line.name.rfind('/')));
    }
    for (const GoLine& line : output.lines) {
      if (line.status != Status::ok) continue;
      const auto [name, count] = name_and_count(line);
      measured_[{line.package, name}].try_emplace(count, &line);
    }
  }

  void add_rows(const GoLine& line, Results& results) const {
    const auto [name, count] = name_and_count(line);
    if (line.status == Status::ok) return add_metrics(line, line, results);
    // It only repeats that one of its sub-benchmarks failed.
    if (failed_parents_.contains({line.package, name})) return;
    const auto same = measured_.find({line.package, name});
    if (same == measured_.end()) return results.push_back(failure(line));
    // With -count, a failure spoils the repetitions that worked.
    const auto& by_count = same->second;
    add_metrics(*(by_count.contains(count) ? by_count.at(count) : by_count.begin()->second), line, results);
  }

 private:
  std::pair<std::string, std::string> name_and_count(const GoLine& line) const {
    return cpus_.at(line.package).ends_in_count(line.name) ? split_number(line.name)
                                                           : std::pair(line.name, std::string());
  }

  Result qualified(const GoLine& line, Result result) const {
    const auto [stem, number] = split_number(line.name);
    if (options_.with_selectors) result.selector = {result.id.name};
    // The other reading of the number, which other neighbours might favour.
    if (!number.empty() && is_sub_benchmark(line.name)) {
      add_alias(result, result.id.name == stem ? line.name : stem);
      if (options_.with_selectors && !cpus_.at(line.package).is_certain())
        result.selector = {stem, line.name};
    }
    if (!line.package.empty()) add_qualifier(result, " (" + line.package + ')', shows_packages_);
    return result;
  }

  Result failure(const GoLine& line) const {
    Result result = qualified(line, not_measured(name_and_count(line).first, line.status, line.message));
    // A history has no aliases, so these must find its rows.
    const std::vector<std::string> names = result.aliases;
    for (const char* unit : {" - ns/op", " - B/op", " - allocs/op", " - MB/s"}) {
      add_alias(result, result.id.name + unit);
      for (const std::string& name : names) add_alias(result, name + unit);
    }
    result.stable_name = line.name + " (" + line.package + ')';
    return result;
  }

  /// A row for each of the line's figures, with the status of `outcome`.
  void add_metrics(const GoLine& line, const GoLine& outcome, Results& results) const {
    const auto [name, count] = name_and_count(line);
    for (const auto& [value, unit] : line.figures) {
      Result result = qualified(line, measured(name, parse_number(value), unit));
      if (const auto stated = output_.directions.find(unit); stated != output_.directions.end())
        result.metric.better = stated->second;
      if (outcome.status != Status::ok)
        std::tie(result.status, result.message) = std::tie(outcome.status, outcome.message);
      add_qualifier(result, " - " + unit, line.figures.size() > 1);
      // 0.1.0 took every such number for a count, so the aliases do too.
      const bool shows_count = measured_.at({line.package, name}).size() > 1;
      add_qualifier(result, cpu_qualifier(shows_count ? count : split_number(line.name).second), shows_count);
      result.stable_name = line.name + " (" + line.package + ") - " + unit;
      results.push_back(std::move(result));
    }
  }

  using Key = std::pair<std::string, std::string>;

  const GoOutput& output_;
  const ReadOptions& options_;
  bool shows_packages_;
  std::map<std::string, CpuCounts> cpus_;
  /// By package and name, and then by count of CPUs.
  std::map<Key, std::map<std::string, const GoLine*>> measured_;
  std::set<Key> failed_parents_;
};

}  // namespace

Results read_go(const Lines& lines, const ReadOptions& options) {
  const GoOutput output = parse_go_output(lines);
  const GoNamer namer(output, options);
  Results results;
  for (const GoLine& line : output.lines) namer.add_rows(line, results);
  return results;
}

ResultFormat go_format() {
  return {.text = {read_go}};
}

}  // namespace benchgate
