#include "measure/program.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/results.hpp"
#include "measure/google_flags.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view args_placeholder = "{args}";
constexpr std::string_view out_placeholder = "{out}";
constexpr std::string_view filter_placeholder = "{filter_file}";

bool has_failed_row(const ResultSet& results) {
  return std::ranges::any_of(results.benchmarks,
                             [](const Result& result) { return result.status == Status::failed; });
}

std::set<std::string> names_in(const ResultSet& results) {
  std::set<std::string> names;
  for (const Result& result : results.benchmarks) names.insert(result.id.name);
  return names;
}

}  // namespace

Program::Program(const Session& session, Suite suite, Side side, fs::path folder)
    : session_(session), suite_(std::move(suite)), side_(side), folder_(std::move(folder)) {
  const bool has_own_protocol = (uses(out_placeholder) || uses(filter_placeholder)) && !uses("--benchmark_");
  takes_flags_ = suite_.tool ? suite_.tool == Tool::googlecpp : !has_own_protocol;
  can_narrow_ = takes_flags_ || uses(filter_placeholder);
}

Completion Program::launch(std::vector<std::string> flags, const Selection& selection) {
  fs::remove(out_file());
  const fs::path filter_file = scratch_.path() / "undecided.txt";
  if (uses(filter_placeholder)) {
    std::string lines;
    for (const std::string& name : selection.value_or(std::set<std::string>{})) lines += name + '\n';
    write_file_atomically(filter_file, lines);
  }
  std::string script = replace_all(suite_.run, out_placeholder, shell_quote(out_file().string()));
  script = replace_all(script, filter_placeholder, shell_quote(filter_file.string()));
  for (std::string& flag : flags) flag = shell_quote(flag);
  // Last, since benchmark names may look like placeholders.
  const std::string arguments = fmt::format("{}", fmt::join(flags, " "));
  script =
      uses(args_placeholder) ? replace_all(script, args_placeholder, arguments) : script + ' ' + arguments;

  ended_by_itself_ = exited_cleanly_ = false;
  Completion completion = session_.run(script, folder_, suite_.run_timeout,
                                       fmt::format("{}.{}.run", suite_.name, name_of(side_)));
  log_ = completion.log;
  ended_by_itself_ = !completion.timed_out_after && !completion.crashed();
  exited_cleanly_ = completion.succeeded();
  return completion;
}

ResultSet Program::read(Completion completion) {
  const auto failure = [&] { return CommandFailure("the benchmark process " + completion.describe(), log_); };
  if (!ended_by_itself_) throw failure();
  ResultSet results;
  try {
    if (completion.output.size() > limits::result_file_bytes) {
      throw InputError(fmt::format("its output: larger than the limit of {} MiB",
                                   limits::result_file_bytes / limits::mebibyte));
    }
    results = fs::exists(out_file()) ? read_results(read_file(out_file(), limits::result_file_bytes),
                                                    "its result file", suite_.tool)
                                     : read_results(std::move(completion.output), "its output", suite_.tool);
  } catch (const InputError& error) {
    if (!completion.succeeded()) throw failure();
    throw CommandFailure(fmt::format("the benchmark process left no usable results: {}", error.what()), log_);
  }
  // An exit code that only repeats what the rows say is no reason to discard the other rows.
  if (!completion.succeeded() && !has_failed_row(results)) throw failure();
  for (Result& result : results.benchmarks) {
    if (!suite_.name.empty()) result.id.suite = suite_.name;
    known_.insert(result.id.name);
  }
  has_worked_ = true;
  return results;
}

ResultSet Program::run_process(const Selection& selection, const std::string& filter) {
  if (!takes_flags_) return read(launch(plain_flags_, selection));
  std::vector<std::string> flags = google_flags::for_measuring(suite_.run);
  if (!filter.empty()) flags.push_back(filter);
  if (!google_flags::sets(suite_.run, "benchmark_out") && !uses(out_placeholder)) {
    flags.insert(flags.end(), {"--benchmark_out=" + out_file().string(), "--benchmark_out_format=json"});
  } else if (!uses(out_placeholder)) {
    // The user's own file is left to them.
    flags.emplace_back("--benchmark_format=json");
  }

  try {
    return read(launch(flags, selection));
  } catch (const CommandFailure&) {
    const bool may_have_rejected_flags =
        !has_worked_ && filter.empty() && ended_by_itself_ && !fs::exists(out_file());
    if (auto results = may_have_rejected_flags ? try_without_flags() : std::nullopt) return *results;
    throw;
  }
}

std::optional<ResultSet> Program::try_without_flags() {
  // First as a Google Benchmark from before interleaving, then as any program that prints its results.
  for (const auto& flags :
       {std::vector<std::string>{"--benchmark_format=json"}, std::vector<std::string>{}}) {
    try {
      ResultSet results = read(launch(flags, std::nullopt));
      plain_flags_ = flags;
      takes_flags_ = false;
      can_narrow_ = uses(filter_placeholder);
      return results;
    } catch (const CommandFailure&) {
      if (!ended_by_itself_) break;
    }
  }
  return std::nullopt;
}

std::optional<ResultSet> Program::run_narrowed(const std::set<std::string>& names) {
  std::set<std::string> own;
  std::ranges::set_intersection(names, known_, std::inserter(own, own.end()));
  if (own.empty()) return ResultSet{};
  const auto filters = takes_flags_ ? google_flags::filters_for(own) : std::vector<std::string>{""};
  ResultSet merged;
  std::set<BenchmarkId> seen;
  for (const std::string& filter : filters) {
    ResultSet part;
    try {
      part = run_process(own, filter);
    } catch (const CommandFailure&) {
      // Results that are merely absent mean a filter that matched nothing. A real failure must not be
      // retried.
      if (exited_cleanly_ || log_.find("Failed to match any benchmarks") != std::string::npos)
        return std::nullopt;
      throw;
    }
    merged.testbed = part.testbed;
    for (Result& result : part.benchmarks) {
      if (seen.insert(result.id).second) merged.benchmarks.push_back(std::move(result));
    }
    if (std::ranges::includes(names_in(merged), own)) return merged;
  }
  return std::nullopt;
}

ResultSet Program::run(const Selection& selection) {
  if (selection && can_narrow_ && !known_.empty()) {
    if (auto results = run_narrowed(*selection)) return *results;
    // Its filter does not take the names that it reports.
    can_narrow_ = false;
  }
  return run_process(std::nullopt);
}

Selection Program::list() {
  if (!takes_flags_) return std::nullopt;
  const Completion completion = launch({"--benchmark_list_tests=true"}, std::nullopt);
  const auto names = split(completion.output, '\n');
  // A program that ignores the flag prints its results.
  if (!completion.succeeded() || names.empty() || names.front().starts_with('{') ||
      names.front().starts_with('[')) {
    return std::nullopt;
  }
  known_.insert(names.begin(), names.end());
  return known_;
}

}  // namespace benchgate
