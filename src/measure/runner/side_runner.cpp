#include "measure/runner/side_runner.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/runner/kernel_caches.hpp"
#include "measure/trace/program_rows.hpp"

namespace benchgate {
namespace {

constexpr std::string_view out_placeholder = "{out}";
constexpr std::string_view filter_placeholder = "{filter_file}";
constexpr const char* filter_file = "undecided.txt";

/// A program that has not answered a question by then has ignored it, and is measuring.
constexpr std::chrono::minutes answer_timeout(1);

bool has_failed_row(const ResultSet& results) {
  return std::ranges::count(results.benchmarks, Status::failed, &Result::status) > 0;
}

Program program_for(const std::string& run, const fs::path& scratch) {
  const fs::path out_file = scratch / "out/results.json";
  std::string text = replace_all(run, out_placeholder, shell_quote(out_file.string()));
  text = replace_all(text, filter_placeholder, shell_quote((scratch / filter_file).string()));
  return {ShellCommand(text), run.find(out_placeholder) != std::string::npos, out_file, scratch};
}

/// The ways in which a harness may print the folder, the longest first.
std::vector<std::string> spellings_of(const fs::path& folder) {
  if (folder.empty()) return {};
  std::set<std::string> distinct;
  for (const std::string& path : {folder.string(), fs::weakly_canonical(folder).string()}) {
    // Go has no spaces in its names.
    distinct.insert({path, replace_all(path, " ", "_")});
  }
  std::vector<std::string> spellings(distinct.begin(), distinct.end());
  std::ranges::sort(spellings, std::greater{}, &std::string::size);
  return spellings;
}

/// Throws InputError for a file that is too large, or is no plain file.
void read_output_folder(const Program& program, Answer& answer) {
  const auto exists = [](const fs::path& file) { return fs::exists(fs::symlink_status(file)); };
  answer.wrote_probe = exists(program.probe_file());
  if (exists(program.index_file()))
    answer.index = mask_results(read_plain_file(program.index_file(), limits::result_file_bytes));
  if (exists(program.out_file)) {
    answer.results = mask_results(read_plain_file(program.out_file, limits::result_file_bytes));
  } else if (answer.completion.output.size() > limits::result_file_bytes) {
    throw InputError(fmt::format("its output: larger than the limit of {} MiB",
                                 limits::result_file_bytes / limits::mebibyte));
  } else {
    answer.results = answer.completion.output;
  }
}

}  // namespace

SideRunner::SideRunner(const Session& session, Suite suite, Side side, fs::path folder, std::string addition)
    : session_(session),
      suite_(std::move(suite)),
      side_(side),
      folder_(std::move(folder)),
      addition_(std::move(addition)),
      program_(program_for(suite_.run, scratch_.path())) {
  suite_.reading.with_selectors = true;
  suite_.reading.checkout_paths = spellings_of(folder_);
  if (!measures_kernels()) return;
  const Tracer& tracer = kernel_tracer_.emplace(session);
  instrument_ = {[&tracer](const std::string& script) { return tracer.exports() + script; }, tracer.mounts()};
}

Candidate SideRunner::candidate() const {
  return {&program_, suite_.reading.tool, suite_.run.find(filter_placeholder) != std::string::npos};
}

void SideRunner::use(const Driver& driver, Flags flags) {
  driver_ = &driver;
  flags_ = std::move(flags);
}

bool SideRunner::can_narrow() const {
  return driver_->can_narrow(program_) || candidate().reads_filter_file;
}

std::optional<Seconds> SideRunner::short_length() const {
  return flags_.empty() ? std::nullopt : driver_->short_length(flags_);
}

std::string SideRunner::command() const {
  std::string script =
      replace_all(driver_->whole(program_, flags_).script, program_.out_file.string(), out_placeholder);
  script = replace_all(script, (scratch_.path() / filter_file).string(), filter_placeholder);
  return replace_all(script, scratch_.path().string() + '/', "");
}

std::string SideRunner::command_for(const std::string& name) const {
  const Result* known = known_.find(name);
  std::vector<Launch> launches;
  if (known != nullptr && driver_->can_narrow(program_))
    launches = driver_->narrowed(program_, flags_, {{known}, known_.all()});
  // The files that benchgate gives a launch will be gone.
  const bool stands_alone = launches.size() == 1 && launches.front().files.empty();
  std::string script = replace_all(stands_alone ? launches.front().script : program_.command.with({}),
                                   program_.out_file.string(), "results.json");
  if (!addition_.empty()) script = replace_all(script, addition_, "");
  script = mask_secrets(script);
  if (!candidate().reads_filter_file) return script;
  return fmt::format("echo {} >{}; {}", shell_quote(name), filter_file,
                     replace_all(script, (scratch_.path() / filter_file).string(), filter_file));
}

void SideRunner::set_instrument(Instrument instrument) {
  if (parents_) parents_->end_all();
  parents_.reset();
  kernel_tracer_.reset();
  instrument_ = std::move(instrument);
}

SideOutcome SideRunner::run_marked(const Marking& marking, const Selection& selection, Seconds timeout) {
  Instrument instrument = tracing_;
  if (!marking.mark.empty()) {
    // The tracer can read back only what is printed to a file.
    instrument.wrap = [&, file = shell_quote((program_.out_file.parent_path() / "printed").string())](
                          const std::string& script) {
      return tracing_.wrap(
          fmt::format("export BENCHGATE_TRACE_MARK={0}; ( {1}\n) >{2}; code=$?; cat {2}; exit $code",
                      shell_quote(marking.mark), script, file));
    };
  }
  Flags flags = marking.flags;
  const auto swap_all = [&] {
    std::swap(instrument_, instrument);
    std::swap(parents_, spare_);
    std::swap(flags_, flags);
  };
  swap_all();
  try {
    SideOutcome outcome = run(selection, timeout);
    swap_all();
    return outcome;
  } catch (...) {
    swap_all();
    throw;
  }
}

ProcessRecipe SideRunner::recipe_for(const Launch& launch, const Instrument& instrument) const {
  const fs::path temporary_caches = scratch_.path() / "kernels";
  fs::create_directories(temporary_caches);
  std::string exports = kernel_cache_exports(
      folder_.empty() ? temporary_caches : folder_ / ".benchgate-kernels", temporary_caches);
  for (const auto& [name, value] : launch.defaults)
    exports += fmt::format("export {0}=${{{0}-{1}}}; ", name, shell_quote(value));
  if (launch.request) {
    exports +=
        fmt::format("export BENCHGATE_COMMONS={} BENCHGATE_SIDE={} BENCHGATE_ROOT={} BENCHGATE_TIMERS={}; ",
                    shell_quote(group_->folder().string()), name_of(side_), shell_quote(folder_.string()),
                    shell_quote(fmt::to_string(fmt::join(suite_.timers, " "))));
  }
  ProcessRecipe recipe{exports + (instrument.wrap ? instrument.wrap(launch.script) : launch.script),
                       folder_,
                       fmt::format("{}.{}.{}", suite_.name, name_of(side_),
                                   instrument.wrap && !kernel_tracer_ ? "trace" : "run"),
                       {.mounts = instrument.mounts, .pass_env = suite_.pass_env},
                       suite_.run_timeout};
  recipe.options.mounts.insert(recipe.options.mounts.end(), {{scratch_.path()},
                                                             {program_.out_file.parent_path(), true},
                                                             {temporary_caches, true},
                                                             {group_->folder(), true}});
  return recipe;
}

std::string SideRunner::title() const {
  return fmt::format("{}the {} side", suite_.name.empty() ? "" : suite_.name + " on ", name_of(side_));
}

void SideRunner::write_files(const Launch& launch, const Selection& selection) {
  const fs::path out_folder = program_.out_file.parent_path();
  remove_tree(out_folder);
  fs::create_directory(out_folder);
  for (const auto& [name, contents] : launch.files) write_file_atomically(scratch_.path() / name, contents);
  if (candidate().reads_filter_file) {
    std::string lines;
    for (const std::string& name : selection.value_or(std::set<std::string>{})) lines += name + '\n';
    write_file_atomically(scratch_.path() / filter_file, lines);
  }
}

ParentPool& SideRunner::parents_for(const Launch& launch) {
  // The parents that are waiting still use the files.
  if (parents_) return *parents_;
  if (!spare_) write_files(launch, std::nullopt);
  parents_ = std::make_unique<ParentPool>(session_, *group_, recipe_for(launch, instrument_), title());
  return *parents_;
}

Answer SideRunner::start(const Launch& launch, const Selection& selection, Seconds timeout) {
  if (auto request = launch.request) {
    request->filters = filters_;
    return parents_for(launch).ask(*request, timeout);
  }
  write_files(launch, selection);
  if (kernel_tracer_) kernel_tracer_->clear();
  const ProcessRecipe recipe = recipe_for(launch, instrument_);
  Answer answer{session_.run(recipe.script, recipe.folder, timeout, recipe.log_name, recipe.options)};
  try {
    read_output_folder(program_, answer);
  } catch (const InputError& error) {
    answer.refusal = error.what();
  }
  return answer;
}

Launch SideRunner::warm_up_launch(const Selection& selection) const {
  Launch launch = driver_->whole(program_, flags_);
  if (!launch.request) return launch;
  launch.request->purpose = Request::Purpose::warm_up;
  launch.request->filters = filters_;
  if (selection) launch.request->names.emplace(selection->begin(), selection->end());
  return launch;
}

void SideRunner::plan_first_parent() {
  const Launch launch = driver_->whole(program_, flags_);
  if (!launch.request) return;
  // A process that can fork serves the first round too, and no other starts until that has worked.
  parents_for(launch).plan_first(finds_rows_by_running());
  if (!tracing_.wrap) return;
  spare_ = std::make_unique<ParentPool>(session_, *group_, recipe_for(launch, tracing_), title());
  spare_->start_spare();
}

void SideRunner::begin_warm_up(const Selection& selection) {
  if (parents_) parents_->send(warm_up_launch(selection).request.value());
}

void SideRunner::finish_warm_up(const Selection& selection) {
  // A traced program may compile or tune its kernels in its first run.
  if (!parents_ && !measures_kernels()) return;
  session_.report_progress("Warming up " + title());
  // Whatever goes wrong here will go wrong in the first round too, and be reported then.
  outputs_digest_ = driver_->outputs_digest(start(warm_up_launch(selection), selection, suite_.run_timeout));
}

void SideRunner::compare_outputs(const SideRunner& current, const Selection& selection) {
  if (outputs_digest_.empty() || current.outputs_digest_.empty() ||
      outputs_digest_ == current.outputs_digest_)
    return;
  session_.report_progress("Comparing the outputs with " + title());
  Launch launch = warm_up_launch(selection);
  launch.request.value().purpose = Request::Purpose::compare;
  start(launch, selection, suite_.run_timeout);
}

void SideRunner::wait_for_parents() {
  if (parents_) parents_->wait_until_ready();
  if (spare_) spare_->wait_until_ready();
}

Answer SideRunner::ask(const Launch& launch) {
  Answer answer = start(launch, std::nullopt, std::min<Seconds>(suite_.run_timeout, answer_timeout));
  // The shell's own codes. Any other failure may only be a plain command's answer to an unknown flag.
  if (const Completion& completion = answer.completion;
      completion.exit_code == 126 || completion.exit_code == 127)
    listing_failure_ = {"its command " + completion.describe(), log_tail(completion.log)};
  return answer;
}

ProcessFailure SideRunner::failure_of(const std::string& message, const Answer& answer) const {
  return {mask_secrets(message), log_tail(mask_secrets(driver_->log_of(answer)))};
}

bool SideRunner::take_listing(const Launch& launch, Seconds timeout) {
  const Answer answer = start(launch, std::nullopt, std::min(timeout, suite_.run_timeout));
  const auto fail = [&](const std::string& what) {
    listing_failure_ = failure_of(what, answer);
    return false;
  };
  listing_failure_.reset();
  if (!answer.completion.succeeded()) return fail("its harness " + answer.completion.describe());
  if (!answer.refusal.empty()) return fail(answer.refusal);
  ReadOptions options = suite_.reading;
  options.metrics.clear();
  ResultSet listed;
  try {
    listed = driver_->read_listing(answer, options);
  } catch (const InputError& error) {
    return fail(error.what());
  }
  remember(listed, false);
  if (driver_->was_cut_short(answer)) return fail("its harness ended before its last benchmark");
  const auto failed = std::ranges::find(listed.benchmarks, Status::failed, &Result::status);
  if (failed != listed.benchmarks.end()) fail(failed->id.name + " failed: " + failed->message);
  return !listed.benchmarks.empty();
}

std::optional<std::vector<std::string>> SideRunner::list(std::optional<Seconds> timeout) {
  tried_listing_ = true;
  const auto launch = driver_->listing(program_);
  if (!launch || !take_listing(*launch, timeout.value_or(suite_.run_timeout))) return std::nullopt;
  knows_all_ = true;
  return known_.names();
}

std::set<std::string> SideRunner::selectable(const SideRunner* other) {
  if (!can_narrow()) return {};
  if (!knows_all_ && !tried_listing_) list(answer_timeout);
  // Only after a crash, since a hang would be waited for once more.
  if (!knows_all_ && was_cut_short_ && !std::exchange(tried_past_crashes_, true)) {
    if (const auto launch = driver_->listing_past_crashes(program_))
      take_listing(*launch, suite_.run_timeout);
  }
  if (!knows_all_ && other != nullptr && other->driver_ == driver_) known_.borrow_from(other->known_);
  const std::vector<std::string> names = known_.names();
  return {names.begin(), names.end()};
}

void SideRunner::remember(ResultSet& results, bool is_narrowed) {
  for (Result& result : results.benchmarks) {
    if (!result.message.empty()) result.message = mask_secrets(std::move(result.message));
    if (!suite_.name.empty()) result.id.suite = suite_.name;
  }
  known_.remember(results, is_narrowed);
}

ResultSet SideRunner::read(const Answer& answer) {
  if (!measures_kernels()) {
    if (!answer.refusal.empty()) throw InputError(answer.refusal);
    return driver_->read(answer, suite_.reading);
  }
  // Another instrument has the program now.
  if (!kernel_tracer_) return {};
  const std::vector<trace::Trace> traces = kernel_tracer_->take(false);
  if (trace::whole_profile(traces).empty()) throw NoGpuWork();
  return trace::program_rows(traces);
}

SideOutcome SideRunner::measure(const Launch& launch, const Selection& selection) {
  const Answer answer = start(launch, selection, timeout_);
  const Completion& completion = answer.completion;
  const auto failure = [&](const std::string& what) {
    return SideOutcome{.failure = failure_of("the benchmark process " + what, answer)};
  };
  if (completion.timed_out_after || completion.crashed()) return failure(completion.describe());
  if (!measures_kernels() && driver_->was_cut_short(answer)) {
    was_cut_short_ = true;
    return failure(completion.succeeded() ? "ended before its last benchmark" : completion.describe());
  }
  // It may have failed because of what benchgate selected, which a whole run will show.
  const auto refusal = [&](const std::string& what) {
    SideOutcome outcome = selection && completion.succeeded() ? SideOutcome{} : failure(what);
    outcome.missed_selection = selection.has_value();
    return outcome;
  };
  SideOutcome outcome;
  try {
    outcome.results = read(answer);
  } catch (const InputError& error) {
    return refusal(completion.succeeded() ? fmt::format("left no usable results: {}", error.what())
                                          : completion.describe());
  }
  // An exit code that only repeats what the rows say is no reason to discard the other rows. What a
  // program that is read by a pattern means by it is unknown.
  if (!completion.succeeded() && (!has_failed_row(outcome.results) || suite_.reading.tool == Tool::pattern))
    return refusal(completion.describe());
  if (has_failed_row(outcome.results)) outcome.log = failure_of({}, answer).log;
  remember(outcome.results, selection.has_value());
  add_libraries(outcome.results.libraries);
  knows_all_ = knows_all_ || !selection;
  return outcome;
}

std::vector<Launch> SideRunner::narrowed_launches(const Subset& subset, const Flags& flags,
                                                  const std::set<std::string>& slow_calls) const {
  if (!driver_->can_narrow(program_)) return {};
  const Flags few_calls = driver_->few_calls_flags();
  std::vector<Launch> launches;
  for (const bool counts_calls : {true, false}) {
    Subset part = subset;
    std::erase_if(part.wanted, [&](const Result* one) {
      return counts_calls != (!few_calls.empty() && slow_calls.contains(one->id.name));
    });
    if (part.wanted.empty()) continue;
    const std::vector<Launch> own = driver_->narrowed(program_, counts_calls ? few_calls : flags, part);
    if (own.empty()) return {};
    launches.insert(launches.end(), own.begin(), own.end());
  }
  return launches;
}

SideOutcome SideRunner::run_narrowed(const std::set<std::string>& names, const Flags& flags,
                                     const std::set<std::string>& slow_calls) {
  Subset subset{.all = known_.all()};
  std::set<std::string> missing;
  for (const Result& result : known_.all()) {
    if (!names.contains(result.id.name)) continue;
    subset.wanted.push_back(&result);
    missing.insert(result.id.name);
  }
  if (missing.empty()) return {};
  const Selection own = missing;
  std::erase_if(missing, [&](const std::string& name) { return known_.borrowed().contains(name); });
  std::vector<Launch> launches = narrowed_launches(subset, flags, slow_calls);
  if (launches.empty() && !candidate().reads_filter_file)
    return measure(driver_->whole(program_, flags), std::nullopt);
  if (launches.empty()) launches.push_back(driver_->whole(program_, flags));

  SideOutcome merged;
  std::set<BenchmarkId> seen;
  for (const Launch& launch : launches) {
    SideOutcome part = measure(launch, own);
    if (part.failure || part.missed_selection) return part;
    merged.results.testbed = part.results.testbed;
    merged.results.kernel_sources.merge(part.results.kernel_sources);
    merged.log += part.log;
    for (Result& result : part.results.benchmarks) {
      missing.erase(result.id.name);
      if (seen.insert(result.id).second) merged.results.benchmarks.push_back(std::move(result));
    }
    // A program that ignores its filter has run everything by now.
    if (missing.empty() && known_.borrowed().empty()) return merged;
  }
  return missing.empty() ? merged : SideOutcome{.missed_selection = true};
}

SideOutcome SideRunner::run(const Selection& selection, Seconds timeout,
                            const std::optional<Window>& window) {
  timeout_ = std::min(timeout, suite_.run_timeout);
  const Flags flags = window ? driver_->window_flags(flags_, window->length) : flags_;
  if (!selection) return measure(driver_->whole(program_, flags), std::nullopt);
  return run_narrowed(*selection, flags, window.value_or(Window{}).slow_calls);
}

}  // namespace benchgate
