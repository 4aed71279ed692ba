#include "adapters/formats/results.hpp"
#include "app/cli/options.hpp"
#include "app/cli/result_files.hpp"
#include "core/system/program_main.hpp"

namespace benchgate::cli {
namespace {

class ConvertCommand {
 public:
  explicit ConvertCommand(CLI::App& command) {
    command.add_option("FILE", file_, "A result file, or - for standard input")->required();
    add_reading_options(command, reading_);
    command.footer("Example:\n  build/bench --benchmark_format=json | benchgate convert -");
  }

  int operator()() const {
    print_result(results_to_json(read_result_file(file_, reading_)));
    return 0;
  }

 private:
  std::string file_;
  ReadOptions reading_;
};

}  // namespace

Action define_convert(CLI::App& command) {
  return action_of<ConvertCommand>(command);
}

}  // namespace benchgate::cli
