#include "judge/changes.hpp"

#include "cli/history_source.hpp"
#include "cli/options.hpp"
#include "model/glob.hpp"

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
    const Policy policy = policy_.load();
    std::vector<Change> changes;
    std::vector<TestbedChange> testbed_changes;
    for (auto& [suite, history] : read_history(history_)) {
      std::erase_if(history.series,
                    [&](const Series& series) { return !name_selected(filters_, series.id.name); });
      std::ranges::move(find_changes(history, policy), std::back_inserter(changes));
      for (const std::size_t start : history.epoch_starts) {
        if (start == 0 || start >= history.commits.size()) continue;
        const TestbedChange mark{{history.commits[start - 1], history.commits[start]}};
        if (std::ranges::find(testbed_changes, mark) == testbed_changes.end())
          testbed_changes.push_back(mark);
      }
    }
    output_.emit(
        [&](const RenderOptions& options) { return render_changes(changes, testbed_changes, options); });
    return 0;
  }

 private:
  PolicyOptions policy_;
  OutputOptions output_;
  std::vector<std::string> filters_;
  HistoryRequest history_{.length = searched_history_length};
};

}  // namespace

Action define_changes(CLI::App& command) {
  return action_of<ChangesCommand>(command);
}

}  // namespace benchgate::cli
