#include "adapters/formats/data_js.hpp"
#include "app/cli/options.hpp"
#include "core/system/program_main.hpp"
#include "reporting/history/transfer.hpp"
#include "reporting/store/history.hpp"

namespace benchgate::cli {
namespace {

class ExportCommand {
 public:
  explicit ExportCommand(CLI::App& command) {
    command.add_option("--database", request_.file, "The database to read")->type_name("FILE")->required();
    add_history_choices(command, request_);
    command.add_option("--format", format_, "By default, data.js")
        ->check(CLI::IsMember({"data.js", "json", "csv"}))
        ->type_name("");
    command.footer("Example:\n  benchgate export --database bench.db > data.js");
  }

  int operator()() const {
    const store::Database database(request_.file, store::Database::Open::existing);
    const ExportChoice choice{chosen_repository(database, request_), request_.testbed, request_.suite};
    if (!choice.testbed.empty())
      choose("testbed", choice.testbed, store::list_testbeds(database, choice.repository.id), request_);
    if (!choice.suite.empty())
      choose("suite", choice.suite, store::list_suites(database, choice.repository.id), request_);
    if (format_ == "csv") {
      print_result(export_csv(database, choice));
      return 0;
    }
    ActionData data = export_history(database, choice);
    data.is_script = format_ != "json";
    print_result(write_data_js(data));
    return 0;
  }

 private:
  HistoryRequest request_;
  std::string format_;
};

}  // namespace

Action define_export(CLI::App& command) {
  return action_of<ExportCommand>(command);
}

}  // namespace benchgate::cli
