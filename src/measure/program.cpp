#include "measure/program.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/results.hpp"
#include "measure/google_flags.hpp"
#include "measure/nvbench_flags.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view args_placeholder = "{args}";
constexpr std::string_view out_placeholder = "{out}";
constexpr std::string_view filter_placeholder = "{filter_file}";

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool has_failed_row(const ResultSet& results) {
  return std::ranges::any_of(results.benchmarks,
                             [](const Result& result) { return result.status == Status::failed; });
}

/// A program that ignores the request for a list prints its results.
bool holds_results(const std::string& output) {
  try {
    return std::ranges::any_of(read_results(output, "", {}).benchmarks,
                               [](const Result& result) { return !result.unit.empty(); });
  } catch (const InputError&) {
    return trim(output).starts_with('{') || trim(output).starts_with('[');
  }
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
  const Tool tool = suite_.reading.tool.value_or(has_own_protocol ? Tool::csv : Tool::googlecpp);
  use_protocol(tool == Tool::googlecpp ? Protocol::google
               : tool == Tool::nvbench ? Protocol::nvbench
                                       : Protocol::plain);
}

void Program::use_protocol(Protocol protocol) {
  protocol_ = protocol;
  can_narrow_ = protocol == Protocol::google || uses(filter_placeholder) ||
                (protocol == Protocol::nvbench && nvbench_flags::can_narrow(suite_.run));
}

Program::Flags Program::usual_flags() const {
  // Several programs would overwrite one file, but can share standard output.
  if (protocol_ == Protocol::google && occurrences(suite_.run, args_placeholder) > 1) {
    Flags flags = google_flags::for_measuring(suite_.run, "");
    flags.emplace_back("--benchmark_format=json");
    return flags;
  }
  const std::string out = uses(out_placeholder) ? "" : out_file().string();
  if (protocol_ == Protocol::plain) return plain_flags_;
  return protocol_ == Protocol::google ? google_flags::for_measuring(suite_.run, out)
                                       : nvbench_flags::for_measuring(suite_.run, out);
}

std::vector<Program::Flags> Program::narrowing_flags(const std::set<std::string>& names) const {
  if (protocol_ == Protocol::nvbench && nvbench_flags::can_narrow(suite_.run)) {
    std::vector<const Result*> states(names.size());
    std::ranges::transform(names, states.begin(), [&](const std::string& name) { return &known_.at(name); });
    return nvbench_flags::selecting(states);
  }
  if (protocol_ != Protocol::google) return {{}};
  std::vector<Flags> processes;
  for (const std::string& filter : google_flags::filters_for(names)) processes.push_back({filter});
  return processes;
}

Completion Program::launch(std::vector<std::string> flags, const Selection& selection) {
  const fs::path out_folder = out_file().parent_path();
  remove_tree(out_folder);
  fs::create_directory(out_folder);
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
  Completion completion =
      session_.run(script, folder_, suite_.run_timeout, fmt::format("{}.{}.run", suite_.name, name_of(side_)),
                   {.mounts = {{scratch_.path()}, {out_folder, true}}});
  log_ = completion.log;
  ended_by_itself_ = !completion.timed_out_after && !completion.crashed();
  exited_cleanly_ = completion.succeeded();
  return completion;
}

ResultSet Program::read(Completion completion) {
  const auto failure = [&] { return CommandFailure("the benchmark process " + completion.describe(), log_); };
  if (!ended_by_itself_) throw failure();
  if (protocol_ == Protocol::google && has_out_file() && occurrences(log_, "\nRun on (") > 1) {
    throw CommandFailure(
        "the command starts several benchmark programs, but only one's results were kept; put {args} after "
        "each",
        log_);
  }
  ResultSet results;
  try {
    if (completion.output.size() > limits::result_file_bytes) {
      throw InputError(fmt::format("its output: larger than the limit of {} MiB",
                                   limits::result_file_bytes / limits::mebibyte));
    }
    results = has_out_file() ? read_results(read_plain_file(out_file(), limits::result_file_bytes),
                                            "its result file", suite_.reading)
                             : read_results(std::move(completion.output), "its output", suite_.reading);
  } catch (const InputError& error) {
    if (!completion.succeeded()) throw failure();
    throw CommandFailure(fmt::format("the benchmark process left no usable results: {}", error.what()), log_);
  }
  // An exit code that only repeats what the rows say is no reason to discard the other rows.
  if (!completion.succeeded() && !has_failed_row(results)) throw failure();
  for (Result& result : results.benchmarks) {
    if (!suite_.name.empty()) result.id.suite = suite_.name;
    known_[result.id.name] = {.id = result.id, .axes = result.axes, .scope = result.scope};
  }
  has_worked_ = true;
  return results;
}

ResultSet Program::run_whole() {
  try {
    return read(launch(usual_flags(), std::nullopt));
  } catch (const CommandFailure&) {
    const bool may_have_rejected_flags =
        protocol_ == Protocol::google && !has_worked_ && ended_by_itself_ && !has_out_file();
    if (auto results = may_have_rejected_flags ? try_other_protocols() : std::nullopt) return *results;
    throw;
  }
}

std::optional<ResultSet> Program::try_other_protocols() {
  if (!suite_.reading.tool && lower_case(log_).find("nvbench") != std::string::npos) {
    use_protocol(Protocol::nvbench);
    return run_whole();
  }
  // First as a Google Benchmark from before interleaving, then as any program that prints its results.
  for (const Flags& flags : {Flags{"--benchmark_format=json"}, Flags{}}) {
    try {
      ResultSet results = read(launch(flags, std::nullopt));
      // If the flags work at a second try, they were not at fault, and the failure stands.
      if (launch(usual_flags(), std::nullopt).succeeded() && has_out_file()) break;
      plain_flags_ = flags;
      use_protocol(Protocol::plain);
      return results;
    } catch (const CommandFailure&) {
      if (!ended_by_itself_) break;
    }
  }
  return std::nullopt;
}

std::optional<ResultSet> Program::run_narrowed(const std::set<std::string>& names) {
  std::set<std::string> own;
  std::ranges::copy_if(names, std::inserter(own, own.end()),
                       [&](const std::string& name) { return known_.contains(name); });
  if (own.empty()) return ResultSet{};
  ResultSet merged;
  std::set<BenchmarkId> seen;
  for (const Flags& narrowing : narrowing_flags(own)) {
    Flags flags = usual_flags();
    flags.insert(flags.end(), narrowing.begin(), narrowing.end());
    ResultSet part;
    try {
      part = read(launch(flags, own));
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
  return run_whole();
}

Selection Program::list() {
  if (protocol_ != Protocol::google) return std::nullopt;
  const Completion completion = launch({"--benchmark_list_tests=true"}, std::nullopt);
  const auto names = split(completion.output, '\n');
  if (!completion.succeeded() || names.empty() || holds_results(completion.output)) return std::nullopt;
  for (const std::string& name : names) known_.try_emplace(name);
  return std::set(names.begin(), names.end());
}

}  // namespace benchgate
