#include <algorithm>

#include <fmt/core.h>

#include "app/cli/history_source.hpp"
#include "app/cli/options.hpp"
#include "app/cli/result_files.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"
#include "verdict/judge/unused_rules.hpp"

namespace benchgate::cli {
namespace {

class CompareCommand {
 public:
  explicit CompareCommand(CLI::App& command) : policy_(command), output_(command, true) {
    command.add_option("PREVIOUS", paths_.previous, "A result file, or a folder with one file per process")
        ->required();
    command.add_option("CURRENT", paths_.current, "The results to compare with it")->required();
    add_reading_options(command, reading_);
    add_repeatable(command, "--filter", filters_, "Only benchmarks whose names match; may be repeated");
    auto* history =
        command.add_option("--history", history_.file, "A data.js or a database, to judge by past noise")
            ->type_name("FILE");
    add_history_choices(command, history_);
    command
        .add_option("--previous-commit", history_.commit,
                    "Where the history ends; by default, where it has the previous results")
        ->type_name("COMMIT")
        ->needs(history);
    command.footer(
        "Examples:\n  benchgate compare old.json new.json\n  benchgate compare old.json new.json --history "
        "data.js");
  }

  int operator()() const {
    const Policy policy = policy_.load();
    Report report;
    Sides<Observations> sides;
    Sides<Testbed> testbeds;
    History history;
    for (const Side side : both_sides) {
      std::vector<ResultSet> processes = read_processes(paths_[side], reading_);
      for (ResultSet& process : processes) name_suite(process);
      if (side == Side::previous && !history_.file.empty())
        history = read_past_of(processes.front(), history_);
      report.revision[side].label = paths_[side];
      testbeds[side] = processes.front().testbed;
      sides[side] = Observations(processes);
    }
    report.testbed = {history_.testbed, testbeds.current.device, testbeds.current.driver,
                      testbeds.current.toolkit};
    if (testbeds.current.starts_epoch_after(history.testbed) ||
        (!history.series.empty() &&
         history.differs_in_sampling(history.series.front().id.suite, Sampling::own)))
      history = {};
    report.rows = judge_unpaired(sides, history, policy, 1, filters_);
    add_notes(report, testbeds);
    if (filters_.empty()) note_unused_rules(report, policy);
    conclude(report, policy);
    return output_.print(report);
  }

 private:
  /// So that rules for that suite apply.
  void name_suite(ResultSet& process) const {
    for (Result& result : process.benchmarks) {
      if (result.id.suite.empty()) result.id.suite = history_.suite;
    }
  }

  void add_notes(Report& report, const Sides<Testbed>& testbeds) const {
    const auto& [before, after] = testbeds;
    if (!before.device.empty() && !after.device.empty() && before.device != after.device) {
      report.notes.push_back(
          fmt::format("The sides ran on different devices: {} and {}.", before.device, after.device));
    }
    const auto is_well_founded = [](const Row& row) { return row.basis <= Basis::history; };
    if (!history_.file.empty() && std::ranges::none_of(report.rows, is_well_founded)) {
      report.notes.emplace_back(
          "The history has too few values of these benchmarks to judge by, so it was not used.");
    }
  }

  PolicyOptions policy_;
  OutputOptions output_;
  Sides<std::string> paths_;
  ReadOptions reading_;
  std::vector<std::string> filters_;
  HistoryRequest history_;
};

}  // namespace

Action define_compare(CLI::App& command) {
  return action_of<CompareCommand>(command);
}

}  // namespace benchgate::cli
