#include "verdict/judge/changes.hpp"

#include "app/cli/history_source.hpp"
#include "app/cli/options.hpp"
#include "core/util/glob.hpp"
#include "reporting/store/rules.hpp"
#include "reporting/store/series.hpp"

namespace benchgate::cli {
namespace {

class ChangesCommand {
 public:
  explicit ChangesCommand(CLI::App& command) : policy_(command), output_(command, false) {
    command.add_option("HISTORY", history_.file, "A data.js or a benchgate database")->required();
    add_repeatable(command, "--filter", filters_, "Only benchmarks whose names match; may be repeated");
    add_history_choices(command, history_);
    command.footer("Example:\n  benchgate changes data.js --threshold 5%");
  }

  int operator()() const {
    const Found found = store::is_database_file(history_.file) ? search_database() : search_data_js();
    output_.emit([&](const RenderOptions& options) {
      return render_changes(found.changes, found.testbed_changes, options);
    });
    return 0;
  }

 private:
  struct Found {
    std::vector<Change> changes;
    std::vector<TestbedChange> testbed_changes;

    void add_testbed_changes(const History& history) {
      for (const std::size_t start : history.epoch_starts) {
        if (start == 0 || start >= history.commits.size()) continue;
        const auto libraries = history.new_libraries.find(history.commits[start]);
        const TestbedChange mark{{history.commits[start - 1], history.commits[start]},
                                 libraries == history.new_libraries.end() ? "" : libraries->second};
        if (std::ranges::find(testbed_changes, mark) == testbed_changes.end())
          testbed_changes.push_back(mark);
      }
    }
  };

  Found search_data_js() const {
    const Policy policy = policy_.load();
    Found found;
    for (auto& [suite, history] : read_history(history_)) {
      std::erase_if(history.series,
                    [&](const Series& series) { return !name_selected(filters_, series.id.name); });
      std::ranges::move(find_changes(history, policy), std::back_inserter(found.changes));
      found.add_testbed_changes(history);
    }
    return found;
  }

  /// As the server does, with the verdicts and the rules that the database has. The user's own rules come
  /// last, so they win.
  Found search_database() const {
    const store::Database database(history_.file, store::Database::Open::existing);
    const store::Id repository = chosen_repository(database, history_).id;
    const store::HistoryScope scope{repository, choose("testbed", history_.testbed,
                                                       store::list_testbeds(database, repository), history_)};
    Policy policy{.rules = store::load_rules(database, scope)};
    policy.rules.append(policy_.load().rules);
    if (!history_.suite.empty())
      choose("suite", history_.suite, store::list_suites(database, repository), history_);
    auto benchmarks = store::list_benchmarks(database, repository);
    std::erase_if(benchmarks, [&](const store::Benchmark& one) {
      return !name_selected(filters_, one.id.name) ||
             (!history_.suite.empty() && one.id.suite != history_.suite);
    });

    const auto commits = store::latest_measurements(database, scope, searched_history_length);
    Found found;
    store::visit_series(database, scope, commits, benchmarks, searched_history_length,
                        [&](const History& history, std::span<const Change> judged) {
                          std::ranges::move(find_changes(history, policy, judged),
                                            std::back_inserter(found.changes));
                        });
    sort_changes(found.changes);
    found.add_testbed_changes(store::history_along(commits));
    return found;
  }

  PolicyOptions policy_;
  OutputOptions output_;
  std::vector<std::string> filters_;
  HistoryRequest history_{.length = searched_history_length, .keeps_units_apart = true};
};

}  // namespace

Action define_changes(CLI::App& command) {
  return action_of<ChangesCommand>(command);
}

}  // namespace benchgate::cli
