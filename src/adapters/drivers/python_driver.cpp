#include "adapters/drivers/python_driver.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "adapters/drivers/python_modules.hpp"
#include "adapters/formats/normalise.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::shared_ptr<const OutputFindings> read_findings(JsonView found) {
  if (!found.exists()) return nullptr;
  const auto text = [](JsonView value) { return abbreviate(printable(value.text()), 200); };
  OutputFindings findings{.obstacle = text(found["obstacle"])};
  for (const JsonView gap : found["gaps"].items()) {
    findings.gaps.push_back({text(gap["what"]), gap["type"].text(), gap["error"].number().value_or(0),
                             gap["own_error"].number().value_or(0), text(gap["mismatch"])});
  }
  return std::make_shared<OutputFindings>(std::move(findings));
}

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
  result.is_launch_bound = row["launch_bound"].is_true();
  result.needs_no_window = !row["needs_window"].is_true() || row["gpu_time"].exists();
  result.outputs = read_findings(row["outputs"]);
  result.stays_on_stream = row["one_stream"].is_true();
  result.own_clocks = row["own_clocks"].numbers();
  if (row["trace"].exists()) result.selector = {row["trace"].text()};
  return result;
}

/// A benchmark that fails, fails on the GPU too.
std::optional<Result> gpu_time_of(JsonView row, const Result& own) {
  const auto seconds = row["gpu_time"].number();
  if (!seconds && (own.status == Status::ok || !row["has_gpu_time"].is_true())) return std::nullopt;
  return Result{.id = {own.id.suite, own.id.name, gpu_time_metric},
                .status = own.status,
                .value = 1e9 * seconds.value_or(0),
                .message = own.message,
                .axes = own.axes,
                .selector = own.selector,
                .aliases = own.aliases,
                .needs_no_window = true,
                .outputs = own.outputs};
}

std::optional<Result> peak_memory_of(JsonView row, const Result& own) {
  const auto bytes = row["peak_bytes"].number();
  if (!bytes || own.status != Status::ok) return std::nullopt;
  return Result{.id = {own.id.suite, own.id.name, peak_memory_metric},
                .metric = Metric("B"),
                .value = *bytes,
                .axes = own.axes,
                .selector = own.selector,
                .aliases = own.aliases,
                .needs_no_window = true};
}

/// What its process had loaded by then.
void read_facts(JsonView row, ResultSet& results) {
  for (const auto& [name, version] : row["libraries"].members())
    add_reported_version(results.libraries, name, version.text());
  for (const auto& [name, digest] : row["kernels"].members())
    results.kernel_sources[abbreviate(printable(name), 200)] = digest.text();
}

/// A PYTHONPATH of the user's own would hide the plugin.
std::vector<ShellCommand::Edit> path_edits(const ShellCommand& command, const std::string& folder) {
  constexpr std::string_view assignment = "PYTHONPATH=";
  std::vector<ShellCommand::Edit> edits;
  for (const ShellCommand::Words& words : command.programs()) {
    for (const ShellCommand::Word& word : words) {
      if (word.text.starts_with(assignment)) edits.push_back({word.end, word.end, ':' + folder});
    }
  }
  return edits;
}

}  // namespace

Launch PythonDriver::launch(const Program& program, Request request) const {
  return {.script = parent_script(program),
          .files = python_modules(),
          // Otherwise torch.cuda.is_available() starts CUDA, and a plot waits for a window.
          .defaults = {{"PYTORCH_NVML_BASED_CUDA_CHECK", "1"}, {"MPLBACKEND", "Agg"}},
          .request = std::move(request)};
}

std::optional<Launch> PythonDriver::listing(const Program& program) const {
  return launch(program, {Request::Purpose::list});
}

Launch PythonDriver::whole(const Program& program, const Flags& flags) const {
  return launch(program, {.shortens = !flags.empty(), .window = window_in(flags)});
}

std::vector<Launch> PythonDriver::narrowed(const Program& program, const Flags& flags,
                                           const Subset& subset) const {
  std::vector<std::string> names(subset.wanted.size());
  std::ranges::transform(subset.wanted, names.begin(), [](const Result* one) { return one->own_name(); });
  return {
      launch(program, {.shortens = !flags.empty(), .names = std::move(names), .window = window_in(flags)})};
}

ResultSet PythonDriver::read(const Answer& answer, const ReadOptions& options) const {
  if (answer.results.empty()) throw InputError("it ended before it came to its benchmarks");
  std::string_view rest = answer.results;
  const JsonDocument document(answer.results, rest);
  if (const JsonView error = document.root()["error"]; error.exists())
    throw InputError(abbreviate(printable(error.text()), 500));
  Results results;
  Results gpu_times;
  Results peaks;
  ResultSet all;
  for (const JsonView row : document.root()["rows"].items()) {
    Result& result = results.emplace_back(read_python_row(row));
    if (result.status == Status::ok) finish_row(result, row["label"].text(), options);
    if (auto gpu_time = gpu_time_of(row, result)) gpu_times.push_back(std::move(*gpu_time));
    if (auto peak = peak_memory_of(row, result)) peaks.push_back(std::move(*peak));
    read_facts(row, all);
  }
  if (results.empty() && document.root()["is_filtered"].is_true()) return {};
  if (results.empty()) throw InputError("it ran no benchmark of " + harness_title(tool()));
  all.benchmarks = normalise_results(std::move(results), options);
  for (Results* more : {&gpu_times, &peaks}) {
    if (!more->empty())
      std::ranges::move(normalise_results(std::move(*more), {.checkout_paths = options.checkout_paths}),
                        std::back_inserter(all.benchmarks));
  }
  return all;
}

std::string PythonDriver::outputs_digest(const Answer& warm_up) const {
  std::string digests;
  try {
    std::string_view rest = warm_up.results;
    const JsonDocument document(warm_up.results, rest);
    for (const JsonView row : document.root()["rows"].items()) digests += row["outputs_digest"].text();
  } catch (const InputError&) {
    // The first round will fail in the same way, and say so.
    return {};
  }
  return digests;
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

const ShellCommand::Word* PythonDriver::script_word(const ShellCommand& command) {
  const auto words = last_invocation(command, is_python);
  for (std::size_t i = 1; i < words.size() && words[i].text != "-c"; ++i) {
    if (words[i].text == "-m" || !words[i].text.starts_with('-')) return &words[i];
    if (words[i].text == "-W" || words[i].text == "-X") ++i;
  }
  return nullptr;
}

std::string PythonDriver::with_runner(const Program& program, const char* module) {
  const std::size_t place = script_word(program.command)->begin;
  return program.command.with({}, {{place, place, shell_words({program.input_folder / module}) + ' '}});
}

bool PythonDriver::runs_pytest(const ShellCommand& command) {
  return !last_invocation(command, [](std::string_view name) {
            return name == "pytest" || name == "py.test";
          }).empty();
}

std::string PythonDriver::with_plugin(const Program& program, const char* module) {
  const std::string folder = shell_quote(program.input_folder.string());
  // Variables reach pytest through any wrapper.
  return fmt::format(
      "export PYTHONPATH={}${{PYTHONPATH:+:$PYTHONPATH}} "
      "PYTEST_PLUGINS={}${{PYTEST_PLUGINS:+,$PYTEST_PLUGINS}}; {}",
      folder, module, program.command.with({}, path_edits(program.command, folder)));
}

bool PythonDriver::is_python(std::string_view name) {
  constexpr std::string_view stem = "python";
  return name.starts_with(stem) &&
         name.find_first_not_of("0123456789.t", stem.size()) == std::string_view::npos;
}

}  // namespace benchgate
