#include "measure/plan/plan.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/util/error.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "measure/plan/changed_imports.hpp"
#include "measure/plan/shared_definitions.hpp"

namespace benchgate {
namespace {

std::optional<Project> current_project(const JobSpec& job, const Git& repository) {
  return job.working_tree ? working_project(repository, job.project_folder)
                          : project_at(repository, job.revision.current.commit, job.project_folder);
}

/// A change that mends a broken file must be able to pass.
std::optional<Project> project_if_valid(const JobSpec& job, const std::string& commit,
                                        std::vector<std::string>& notes) {
  if (commit.empty()) return std::nullopt;
  try {
    return project_at(Git(job.repository), commit, job.project_folder);
  } catch (const InputError& error) {
    const std::string note = fmt::format("An invalid file was ignored: {}", error.what());
    if (notes.empty() || notes.back() != note) notes.push_back(note);
    return std::nullopt;
  }
}

std::optional<std::string> first_match(const std::vector<std::string>& patterns,
                                       const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    for (const std::string& pattern : patterns) {
      if (path_matches(pattern, file)) return file;
    }
  }
  return std::nullopt;
}

void check_suite_patterns(const JobSpec& job, const std::vector<Suite>& suites) {
  if (suites.empty())
    throw InputError(fmt::format("{} has no [[suite]]; add one with a name and a run command", project_file));
  std::vector<std::string_view> names(suites.size());
  std::ranges::transform(suites, names.begin(), &Suite::name);
  for (const std::string& pattern : job.suites) {
    if (std::ranges::none_of(names, [&](auto name) { return name_matches(pattern, name); })) {
      throw InputError(unknown_choice("suite", pattern, names));
    }
  }
}

bool has_same_pattern(const Suite& before, const Suite& after) {
  return before.reading.pattern == after.reading.pattern && before.reading.unit == after.reading.unit;
}

void note_definition(const Suite& suite, const std::vector<std::string>& changed, JobPlan& plan) {
  const Suite* before = plan.projects.previous.find_suite(suite.name);
  const Suite* after = plan.projects.current.find_suite(suite.name);
  if (before == nullptr || after == nullptr) return;
  std::optional<std::string> cause =
      suite.share_definition ? std::nullopt : first_match(suite.definition, changed);
  if (!has_same_pattern(*before, *after)) cause = "its pattern or unit";
  if (before->run != after->run) cause = "its run command";
  if (!cause) return;
  plan.differently_defined.insert(suite.name);
  plan.notes.push_back(fmt::format(
      "The benchmarks of {} may not measure the same thing on both sides: {} changed.", suite.name, *cause));
}

bool has_same_commands(const std::string& suite, const JobPlan& plan) {
  const Suite* before = plan.projects.previous.find_suite(suite);
  const Suite* after = plan.projects.current.find_suite(suite);
  return before != nullptr && after != nullptr && before->prepare == after->prepare &&
         before->build == after->build && before->run == after->run && has_same_pattern(*before, *after);
}

/// The files of both sides: those that only one side has are among the `changed`.
std::vector<std::string> known_files(const JobSpec& job, const Git& repository,
                                     const std::vector<std::string>& changed) {
  std::vector<std::string> files = changed;
  for (const auto& [path, file] : files_at(repository, job.revision.current.commit, job.submodules))
    files.push_back(path);
  return files;
}

/// Names the patterns that match no file. If none matches one, they cannot be what their author meant.
bool has_usable_paths(const Suite& suite, const std::vector<std::string>& files, JobPlan& plan) {
  std::vector<std::string> unmatched;
  for (const std::string& pattern : suite.paths) {
    if (!first_match({pattern}, files)) unmatched.push_back('"' + printable(pattern) + '"');
  }
  const bool is_usable = unmatched.size() < suite.paths.size();
  if (!unmatched.empty()) {
    plan.notes.push_back(fmt::format("In the paths of {}, no file matches {}.{}", suite.name,
                                     abbreviate(fmt::to_string(fmt::join(unmatched, " or ")), 500),
                                     is_usable ? "" : " So the suite is measured for every change."));
  }
  return is_usable;
}

/// The suites with when = "imports-changed" whose imports, commands, `paths` and `definition` are as they
/// were.
std::set<std::string> unaffected_suites(const JobSpec& job, const Git& repository,
                                        const std::vector<Suite>& offered,
                                        const std::vector<std::string>& changed, JobPlan& plan) {
  std::vector<std::string> candidates;
  for (const Suite& suite : offered) {
    if (suite.when == When::imports_changed) candidates.push_back(suite.name);
  }
  std::set<std::string> names = suites_with_same_imports(job, repository, candidates, changed, plan);
  for (const Suite& suite : offered) {
    if (!names.contains(suite.name)) continue;
    if (first_match(suite.paths, changed) || first_match(suite.definition, changed) ||
        !has_same_commands(suite.name, plan))
      names.erase(suite.name);
  }
  return names;
}

/// Counted from one. The target branch may move while the shards run, so only the measured commits' suites,
/// which are `dealt` in turn, may decide.
int shard_of(const std::string& suite, const std::vector<std::string>& dealt, int count) {
  const auto place = std::ranges::find(dealt, suite);
  const auto turn = place != dealt.end() ? std::size_t(place - dealt.begin()) : suite.size();
  return int(turn % std::size_t(count)) + 1;
}

void choose_suites(const JobSpec& job, const Git& repository, const std::vector<Suite>& offered,
                   JobPlan& plan) {
  check_suite_patterns(job, offered);
  const auto& [previous, current] = job.revision;
  // A previous side that is no commit may differ anywhere.
  const bool has_difference = !previous.commit.empty() && !previous.modified &&
                              (previous.commit != current.commit || current.modified);
  std::vector<std::string> changed;
  if (has_difference) {
    changed = job.working_tree ? repository.files_changed_since(previous.commit)
                               : differing_files(files_at(repository, previous.commit, job.submodules),
                                                 files_at(repository, current.commit, job.submodules));
  }
  const bool any_has_paths =
      std::ranges::any_of(offered, [](const Suite& suite) { return !suite.paths.empty(); });
  const auto files = any_has_paths ? known_files(job, repository, changed) : std::vector<std::string>{};
  const auto is_asked_for = [&](const Suite& suite) {
    return job.suites.empty() ? suite.runs_by_default() : name_selected(job.suites, suite.name);
  };
  const auto is_untouched = [&](const Suite& suite) {
    return !suite.paths.empty() && suite.when != When::imports_changed && job.suites.empty() &&
           has_difference && !first_match(suite.paths, changed) && has_same_commands(suite.name, plan);
  };
  const std::set<std::string> unaffected = has_difference && job.suites.empty()
                                               ? unaffected_suites(job, repository, offered, changed, plan)
                                               : std::set<std::string>{};
  std::vector<std::string> skipped_by_imports;
  // Imports play no part in dealing, since runners whose Pythons differ might not agree on them.
  std::vector<std::string> dealt;
  for (const Suite& suite : plan.projects.current.suites) {
    if (is_asked_for(suite) && !is_untouched(suite)) dealt.push_back(suite.name);
  }
  plan.shard = job.shard;
  bool skipped_by_paths = false;
  for (Suite suite : offered) {
    if (!is_asked_for(suite)) continue;
    const bool is_lent = suite.share_definition && !job.definition_commit.empty();
    if (!is_lent && plan.projects.previous.find_suite(suite.name) == nullptr &&
        plan.projects.current.find_suite(suite.name) == nullptr) {
      continue;
    }
    const bool is_filtered = has_usable_paths(suite, files, plan);
    if (unaffected.contains(suite.name) && (is_filtered || suite.paths.empty())) {
      skipped_by_imports.push_back(suite.name);
      continue;
    }
    if (is_filtered && is_untouched(suite)) {
      skipped_by_paths = true;
      continue;
    }
    ++plan.all_suites;
    plan.shard.planned.push_back(suite.name);
    if (shard_of(suite.name, dealt, job.shard.count) != job.shard.index) continue;
    plan.shard.suites.push_back(suite.name);
    suite.budget = job.budget.value_or(suite.budget);
    suite.max_rounds = job.max_rounds.value_or(suite.max_rounds);
    note_definition(suite, changed, plan);
    plan.suites.push_back(std::move(suite));
  }
  if (!skipped_by_imports.empty()) plan.notes.push_back(skipped_suites_note(skipped_by_imports));
  const bool has_schedule =
      job.suites.empty() && std::ranges::count(offered, When::schedule, &Suite::when) > 0;
  plan.nothing_to_run = plan.suites.empty() && (skipped_by_paths || !skipped_by_imports.empty() ||
                                                has_schedule || plan.all_suites > 0);
  if (plan.nothing_to_run && has_schedule)
    plan.notes.emplace_back("A scheduled suite was not measured here. To run one, name it with --suite.");
  if (plan.suites.empty() && !plan.nothing_to_run) {
    throw InputError(
        "no suite runs by default on these commits; name one with --suite, or merge the target branch");
  }
}

}  // namespace

JobPlan plan_job(const JobSpec& job, bool shares_definitions) {
  const Git repository(job.repository);
  JobPlan plan;
  const auto given = job.config
                         ? std::optional(project_in(job.project_folder, job.config->text, job.config->name))
                         : std::nullopt;
  const auto current = given ? given : current_project(job, repository);
  const auto lasting = job.config && job.config->is_new ? std::nullopt : given;
  const auto previous = job.varies() ? current
                        : given      ? lasting
                                     : project_if_valid(job, job.revision.previous.commit, plan.notes);
  const auto target = given ? lasting : project_if_valid(job, job.policy_commit, plan.notes);
  if (!current && !previous && !target) {
    throw InputError(fmt::format("there is no {} in this folder or above it; {}", project_file,
                                 missing_project_advice(repository)));
  }
  plan.projects.current = current ? *current : previous ? *previous : *target;
  plan.projects.previous = previous.value_or(plan.projects.current);
  plan.previous_has_file = previous.has_value();

  plan.is_first_file =
      !previous && (given || job.revision.previous.commit.empty() ||
                    !repository.file_at(job.revision.previous.commit, project_file_in(job.project_folder)));
  Project ruling = target.value_or(plan.projects.current);
  if (job.policy_commit.empty()) {
    // A suite that the change deletes must show as removed.
    for (const Suite& suite : plan.projects.previous.suites) {
      if (ruling.find_suite(suite.name) == nullptr) ruling.suites.push_back(suite);
    }
  } else {
    // A pull request sets no rules for itself, even when the target branch has none. It may add renames.
    if (!target) {
      ruling.policy = {};
      for (Suite& suite : ruling.suites) suite.pass_env.clear();
    }
    ruling.policy.renames.append(plan.projects.current.policy.renames);
    for (const Suite& suite : plan.projects.current.suites) {
      if (ruling.find_suite(suite.name) != nullptr || !suite.runs_by_default()) continue;
      plan.notes.push_back(fmt::format("The suite {} will run once the target branch has it.", suite.name));
    }
  }
  plan.policy = ruling.policy;
  if (job.threshold) plan.policy.override_threshold(*job.threshold);
  for (const std::string& warning : ruling.warnings) plan.notes.push_back("Warning: " + warning);
  for (Suite& suite : ruling.suites) suite.share_definition &= shares_definitions;
  choose_suites(job, repository, ruling.suites, plan);
  share_definitions(job, repository, plan);
  return plan;
}

}  // namespace benchgate
