#include <fmt/core.h>

#include "adapters/formats/data_js.hpp"
#include "app/cli/repository_option.hpp"
#include "core/model/recording.hpp"
#include "core/model/repository_name.hpp"
#include "core/system/files.hpp"
#include "core/system/program_main.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "reporting/history/transfer.hpp"

namespace benchgate::cli {
namespace {

class ImportCommand {
 public:
  explicit ImportCommand(CLI::App& command) {
    command.add_option("FILE", file_, "A data.js of github-action-benchmark, or its external JSON file")
        ->required();
    command.add_option("--database", database_, "It is created if need be")->type_name("FILE")->required();
    command.add_option("--testbed", testbed_, "The machine that the results came from")->type_name("NAME");
    command
        .add_option("--suite", suite_, "Another name for the file's one set, such as that of your [[suite]]")
        ->type_name("NAME");
    add_repository_option(command, repository_, "By default, the one that the file names");
    command.footer("Example:\n  benchgate import dev/bench/data.js --database bench.db --testbed h100");
  }

  int operator()() const {
    ActionData data = read_data_js(read_file(file_, limits::result_file_bytes), file_);
    std::size_t entries = 0;
    for (const ActionSet& set : data.sets) entries += set.entries.size();
    if (entries == 0) throw InputError(printable(file_) + ": it holds no entries");
    if (!suite_.empty()) {
      if (data.sets.size() > 1)
        throw InputError(printable(file_) + ": it has several sets, so --suite cannot name them");
      data.sets.front().name = action_set_name(suite_, data.sets.front().testbed());
    }
    std::string repository =
        !repository_.empty()
            ? repository_
            : repository_name_in(data.repository_url).value_or(only_repository_in(database_));
    if (repository.empty()) repository = local_repository_name(fs::current_path().filename());

    store::Database database(database_, store::Database::Open::create);
    const std::size_t added =
        import_history(database, repository, testbed_.empty() ? default_testbed : testbed_, data);
    print_result(fmt::format("Added {} of {} to {}.\n", added, counted(entries, "run"), repository));
    return 0;
  }

 private:
  std::string file_;
  std::string database_;
  std::string testbed_;
  std::string suite_;
  std::string repository_;
};

}  // namespace

Action define_import(CLI::App& command) {
  return action_of<ImportCommand>(command);
}

}  // namespace benchgate::cli
