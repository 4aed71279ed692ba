#include "adapters/drivers/python_driver.hpp"

#include <algorithm>
#include <array>

#include "adapters/formats/normalise.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr auto python_modules = std::to_array<std::pair<const char*, const char*>>({
#include "python_modules.inc"
});

Result read_python_row(JsonView row) {
  const Status status = enum_named<Status>(row["status"].text()).value_or(Status::failed);
  Result result = status == Status::ok
                      ? measured(row["name"].text(), row["value"].number(), row["unit"].text())
                      : not_measured(row["name"].text(), status, row["message"].text());
  for (const auto& [name, value] : row["counters"].members())
    result.counters[std::string(name)] = value.number().value_or(0);
  for (const auto& [axis, value] : row["axes"].members()) result.axes.emplace_back(axis, value.text());
  for (const JsonView alias : row["aliases"].items()) result.aliases.push_back(alias.text());
  result.mean = row["mean"].number();
  result.cost = row["cost"].number();
  return result;
}

}  // namespace

Launch PythonDriver::launch(const Program& program, Request request) const {
  return {.script = parent_script(program),
          .files = {python_modules.begin(), python_modules.end()},
          // Otherwise torch.cuda.is_available() starts CUDA, and a plot waits for a window.
          .defaults = {{"PYTORCH_NVML_BASED_CUDA_CHECK", "1"}, {"MPLBACKEND", "Agg"}},
          .request = std::move(request)};
}

std::optional<Launch> PythonDriver::listing(const Program& program) const {
  return launch(program, {Request::Purpose::list});
}

Launch PythonDriver::whole(const Program& program, const Flags& flags) const {
  return launch(program, {.shortens = !flags.empty()});
}

std::vector<Launch> PythonDriver::narrowed(const Program& program, const Flags& flags,
                                           const Subset& subset) const {
  std::vector<std::string> names(subset.wanted.size());
  std::ranges::transform(subset.wanted, names.begin(), [](const Result* one) { return one->id.name; });
  return {launch(program, {.shortens = !flags.empty(), .names = std::move(names)})};
}

ResultSet PythonDriver::read(const Answer& answer, const ReadOptions& options) const {
  if (answer.results.empty()) throw InputError("it ended before it came to its benchmarks");
  std::string_view rest = answer.results;
  const JsonDocument document(answer.results, rest);
  Results results;
  for (const JsonView row : benchmark_entries(document.root()["rows"])) {
    Result& result = results.emplace_back(read_python_row(row));
    if (result.status == Status::ok) finish_row(result, row["label"].text(), options);
  }
  if (results.empty()) throw InputError("it ran no benchmark of " + harness_title(tool()));
  return {normalise_results(std::move(results), options)};
}

std::span<const ShellCommand::Word> PythonDriver::last_invocation(const ShellCommand& command,
                                                                  bool (*is_program)(std::string_view)) {
  const auto fits = [&](const ShellCommand::Word& word) {
    return word.text.find('=') == std::string::npos &&
           is_program(std::string_view(word.text).substr(word.text.rfind('/') + 1));
  };
  std::span<const ShellCommand::Words> parts = command.programs();
  if (parts.size() > 1 && parts.back().empty()) parts = parts.first(parts.size() - 1);
  const auto has_it = [&](const ShellCommand::Words& words) { return std::ranges::any_of(words, fits); };
  // An earlier part's benchmarks would be lost.
  if (std::ranges::any_of(parts.first(parts.size() - 1), has_it)) return {};
  return {std::ranges::find_if(parts.back(), fits), parts.back().end()};
}

bool PythonDriver::is_python(std::string_view name) {
  constexpr std::string_view stem = "python";
  return name.starts_with(stem) &&
         name.find_first_not_of("0123456789.t", stem.size()) == std::string_view::npos;
}

}  // namespace benchgate
