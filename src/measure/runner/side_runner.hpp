#pragma once

#include <string>

#include "adapters/drivers/choice.hpp"
#include "measure/runner/known_benchmarks.hpp"
#include "measure/runner/parent_pool.hpp"
#include "measure/runner/tracer.hpp"
#include "measure/session/session.hpp"
#include "verdict/rounds/round.hpp"

namespace benchgate {

/// A tool that watches a side's processes.
struct Instrument {
  /// Makes the script that runs this one under the tool.
  std::function<std::string(const std::string&)> wrap;
  std::vector<Mount> mounts;
};

/// Starts one side's benchmark processes, and reads what they leave.
class SideRunner {
 public:
  /// Of the suite, only `name`, `run`, `reading`, `timers`, `pass_env` and `run_timeout` matter. `addition`
  /// is text in `run` that is not the user's.
  SideRunner(const Session& session, Suite suite, Side side, fs::path folder, std::string addition = {});

  Candidate candidate() const;
  /// Runs a launch that should measure nothing. Throws CommandFailure if the job is out of time.
  Answer ask(const Launch& launch);

  void use(const Driver& driver, Flags flags);
  /// The two sides' processes take turns, and share what they learn.
  void share_group_of(const SideRunner& other) { group_ = other.group_; }

  bool finds_rows_by_running() const { return driver_->finds_rows_by_running(); }
  /// Such a program is given the user's filters, since it is not listed.
  void pass_on_filters(std::vector<std::string> filters) { filters_ = std::move(filters); }

  bool can_narrow() const;
  /// About how long its shortened rows are sampled. Empty if they need no longer window.
  std::optional<Seconds> short_length() const;
  /// The command of a whole run, for people to read.
  std::string command() const;
  /// One that people can run themselves, with only this benchmark if the harness allows.
  std::string command_for(const std::string& name) const;

  /// Later runs are made under the instrument, and no longer count as measurements.
  void set_instrument(Instrument instrument);

  /// The instrument of marked runs. A Python process for one then imports with the others.
  void set_tracing(Instrument instrument) { tracing_ = std::move(instrument); }
  std::optional<Marking> marking(bool is_brief) const { return driver_->marking(program_, flags_, is_brief); }
  bool marks_own_calls() const { return driver_->marks_own_calls(); }
  /// A traced run, beside the processes that wait for their rounds. Throws as `ask` does.
  SideOutcome run_marked(const Marking& marking, const Selection& selection, Seconds timeout);
  /// Plans that the process for that goes on to its benchmarks.
  void plan_spare_process() {
    if (spare_) spare_->plan_first();
  }
  void end_spare_process() { spare_.reset(); }
  /// Of the main libraries that its processes have loaded.
  const Versions& libraries() const { return libraries_; }
  void add_libraries(const Versions& versions) { libraries_.insert(versions.begin(), versions.end()); }
  /// Whether a whole run has only one benchmark.
  bool has_one_benchmark() const { return known_.all().size() == 1; }
  /// Its rows are the kernels of any program, and not a harness's benchmarks.
  bool measures_kernels() const { return suite_.reading.tool == Tool::trace; }

  /// The names that a whole run would report, if the harness can list them. Throws CommandFailure as `ask`
  /// does.
  std::optional<std::vector<std::string>> list(std::optional<Seconds> timeout = std::nullopt);
  /// What went wrong, if the program could not start or its harness failed to list all of them.
  const std::optional<ProcessFailure>& listing_failure() const { return listing_failure_; }

  /// The benchmarks that it could be asked to run. A program that has never got to the end of a run is asked
  /// for a list, or else is taken to have those of the `other` side, which may be null. Throws as `ask` does.
  std::set<std::string> selectable(const SideRunner* other);
  bool may_have_more() const { return !knows_all_ && !known_.all().empty(); }

  /// A program that compiles its kernels as it runs does that in a warm-up. The first two steps return at
  /// once, so that the sides can overlap. The last throws as `ask` does.
  void plan_first_parent();
  void begin_warm_up(const Selection& selection);
  void finish_warm_up(const Selection& selection);
  /// For the previous side, once both have warmed up. Throws as `ask` does.
  void compare_outputs(const SideRunner& current, const Selection& selection);

  /// Plans the processes that the next rounds need, if they can be started early. Says whether there are any.
  bool plan_parents() { return parents_ && parents_->plan_refill(); }
  void plan_parents_with(const SideRunner& other) {
    if (parents_ && other.parents_ && other.parents_->is_starting()) parents_->plan_top_up();
  }
  /// The sides share it, and it starts what they have planned.
  ParentGroup& parent_group() { return *group_; }
  /// Until none of this side's is busy.
  void wait_for_parents();
  Seconds start_time() const { return parents_ ? parents_->start_time() : Seconds(0); }
  Seconds next_wait() const { return parents_ ? parents_->next_wait() : Seconds(0); }

  /// The results may hold more than the selection. Throws CommandFailure if the job is out of time.
  SideOutcome run(const Selection& selection, Seconds timeout,
                  const std::optional<Window>& window = std::nullopt);

 private:
  ProcessRecipe recipe_for(const Launch& launch, const Instrument& instrument) const;
  void write_files(const Launch& launch, const Selection& selection);
  ParentPool& parents_for(const Launch& launch);
  Launch warm_up_launch(const Selection& selection) const;
  std::string title() const;
  Answer start(const Launch& launch, const Selection& selection, Seconds timeout);
  SideOutcome measure(const Launch& launch, const Selection& selection);
  ResultSet read(const Answer& answer);
  ProcessFailure failure_of(const std::string& message, const Answer& answer) const;
  bool take_listing(const Launch& launch, Seconds timeout);
  std::vector<Launch> narrowed_launches(const Subset& subset, const Flags& flags,
                                        const std::set<std::string>& slow_calls) const;
  SideOutcome run_narrowed(const std::set<std::string>& names, const Flags& flags,
                           const std::set<std::string>& slow_calls);
  void remember(ResultSet& results, bool is_narrowed);

  const Session& session_;
  Suite suite_;
  Side side_;
  fs::path folder_;
  std::string addition_;
  TemporaryFolder scratch_;
  Program program_;
  std::optional<Tracer> kernel_tracer_;
  Instrument instrument_;
  std::shared_ptr<ParentGroup> group_ = std::make_shared<ParentGroup>();
  std::unique_ptr<ParentPool> parents_;
  Instrument tracing_;
  std::unique_ptr<ParentPool> spare_;
  std::vector<std::string> filters_;
  std::string outputs_digest_;
  Versions libraries_;

  const Driver* driver_ = &plain_driver();
  Flags flags_;
  /// For the round that is under way.
  Seconds timeout_{0};
  bool tried_listing_ = false;
  bool tried_past_crashes_ = false;
  bool was_cut_short_ = false;
  std::optional<ProcessFailure> listing_failure_;
  /// A whole run or a listing has got to its end.
  bool knows_all_ = false;
  KnownBenchmarks known_;
};

}  // namespace benchgate
