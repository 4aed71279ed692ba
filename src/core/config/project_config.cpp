#include "core/config/project_config.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/config/toml_table.hpp"
#include "core/model/result_pattern.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view target_placeholder = "{target}";

Suite read_suite(const TomlTable& table) {
  table.allow_keys({"name",
                    "prepare",
                    "build",
                    "run",
                    "tool",
                    "pattern",
                    "unit",
                    "metrics",
                    "each",
                    "paths",
                    "when",
                    "mode",
                    "budget",
                    "max_rounds",
                    "build_timeout",
                    "run_timeout",
                    "definition",
                    "binaries",
                    "keep_disturbed",
                    "sampling",
                    "share_definition",
                    "every",
                    "explain",
                    "pass_env",
                    "timers",
                    "check",
                    "check_files"});
  Suite suite{
      .name = table.required_text("name", "kernels"),
      .prepare = table.text("prepare").value_or(""),
      .build = table.text("build").value_or(""),
      .run = std::string(trim(table.required_text("run", "build/benchmarks"))),
      .reading = {table.choice<Tool>("tool"), table.texts("metrics").value_or(std::vector<std::string>{})},
      .paths = table.texts("paths").value_or(std::vector<std::string>{}),
      .definition = table.texts("definition").value_or(std::vector<std::string>{}),
      .binaries = table.texts("binaries").value_or(std::vector<std::string>{})};
  suite.timers = table.texts("timers").value_or(suite.timers);
  if (!suite.timers.empty() && suite.reading.tool != Tool::timers && suite.reading.tool != Tool::triton)
    table.fail("timers", R"(it needs tool = "timers")");
  suite.reading.pattern = table.text("pattern").value_or("");
  suite.reading.unit = trim(table.text("unit").value_or(""));
  if (const auto fault = settle_pattern(suite.reading)) table.fail(fault->key, fault->message);
  suite.pass_env = table.texts("pass_env").value_or(suite.pass_env);
  for (const std::string& name : suite.pass_env) {
    if (name.empty() || name.find_first_of("=*$ ") != std::string::npos)
      table.fail("pass_env", R"(list the variables' whole names, as in: pass_env = ["HF_TOKEN"])");
  }
  suite.check = trim(table.text("check").value_or(""));
  suite.check_files = table.texts("check_files").value_or(suite.check_files);
  if (!suite.check_files.empty() && suite.check.empty())
    table.fail("check_files", R"(it needs a command, as in: check = "pytest tests")");
  suite.share_definition = table.flag("share_definition").value_or(false);
  if (suite.share_definition && suite.definition.empty())
    table.fail("share_definition", R"(say which files to share, as in: definition = ["benchmarks/**"])");
  suite.when = table.choice<When>("when").value_or(suite.when);
  if (table.duration("every") && suite.when != When::schedule)
    table.fail("every", R"(it needs when = "schedule")");
  suite.every = table.duration("every").value_or(suite.every);
  suite.mode = table.choice<Mode>("mode").value_or(suite.mode);
  suite.sampling = table.choice<Sampling>("sampling");
  suite.budget = table.duration("budget").value_or(suite.budget);
  suite.max_rounds = table.integer("max_rounds", 2, most_rounds).value_or(suite.max_rounds);
  suite.keep_disturbed = table.flag("keep_disturbed").value_or(suite.keep_disturbed);
  suite.explain = table.flag("explain").value_or(suite.explain);
  suite.build_timeout = table.duration("build_timeout").value_or(suite.build_timeout);
  suite.run_timeout = table.duration("run_timeout").value_or(suite.run_timeout);
  return suite;
}

Suite for_target(Suite suite, const std::string& target) {
  if (suite.name.find(target_placeholder) == std::string::npos) suite.name += "/{target}";
  suite.name = replace_all(suite.name, target_placeholder, target);
  for (std::string* command : {&suite.prepare, &suite.build, &suite.run, &suite.check}) {
    *command = replace_all(*command, target_placeholder, shell_quote(target));
  }
  // Between \Q and \E, a regular expression takes every character as it is.
  suite.reading.pattern = replace_all(suite.reading.pattern, target_placeholder, "\\Q" + target + "\\E");
  for (auto* patterns : {&suite.paths, &suite.definition, &suite.binaries, &suite.check_files}) {
    for (std::string& pattern : *patterns) pattern = replace_all(pattern, target_placeholder, target);
  }
  return suite;
}

void add_suites(const TomlTable& table, Project& project) {
  const auto add = [&](Suite suite) {
    if (project.find_suite(suite.name) != nullptr) {
      table.fail("name", fmt::format(R"(there is already a suite named "{}")", printable(suite.name)));
    }
    project.suites.push_back(std::move(suite));
  };
  const Suite suite = read_suite(table);
  const auto targets = table.texts("each");
  if (!targets) return add(suite);
  if (targets->empty()) table.fail("each", "each is empty; name a target, or remove the key");
  for (const std::string& target : *targets) add(for_target(suite, target));
}

Rule read_rule(const TomlTable& table, std::vector<std::string>& warnings) {
  table.allow_keys(
      {"match", "suite", "metric", "threshold", "unpaired_threshold", "fail_at", "gate", "tolerance"});
  const auto threshold = [&](std::string_view key) {
    const auto value = table.percentage(key);
    if (const auto warning = threshold_warning(value.value_or(0))) {
      warnings.push_back(table.place_of(key) + ": " + *warning);
    }
    return value;
  };
  return {.match = table.text("match").value_or("*"),
          .suite = table.text("suite").value_or("*"),
          .metric = table.text("metric").value_or("*"),
          .threshold = threshold("threshold"),
          .unpaired_threshold = threshold("unpaired_threshold"),
          .fail_at = threshold("fail_at"),
          .gate = table.flag("gate"),
          .tolerance = table.percentage("tolerance")};
}

Rename read_rename(const TomlTable& table) {
  table.allow_keys({"from", "to"});
  Rename rename{table.required_text("from", "old/*"), table.required_text("to", "new/*")};
  if (count_stars(rename.from) != count_stars(rename.to))
    table.fail("to", "from and to need the same number of stars");
  return rename;
}

std::vector<ReportVerdict> read_fail_on(const TomlTable& root, const std::vector<std::string>& words) {
  std::vector<ReportVerdict> verdicts(words.size());
  std::ranges::transform(words, verdicts.begin(), [&](const std::string& word) {
    return root.choice_of<ReportVerdict>("fail_on", word);
  });
  return verdicts;
}

}  // namespace

Project parse_project(std::string_view text, const std::string& file) {
  const TomlTable root = TomlTable::parse(text, file);
  root.allow_keys({"fail_on", "suite", "rule", "rename"});
  // TOML gives a key that is written below a table to that table.
  for (const char* kind : {"suite", "rule", "rename"}) {
    for (const TomlTable& table : root.tables(kind)) {
      if (table.texts("fail_on"))
        table.fail("fail_on", "move fail_on to the top of the file, above every table");
    }
  }
  Project project;
  if (const auto words = root.texts("fail_on")) project.policy.fail_on = read_fail_on(root, *words);
  for (const TomlTable& table : root.tables("suite")) add_suites(table, project);
  for (const Suite& suite : project.suites) project.policy.suites.push_back(suite.name);
  for (const TomlTable& table : root.tables("rule"))
    project.policy.rules.push_back(read_rule(table, project.warnings));
  for (const TomlTable& table : root.tables("rename")) project.policy.renames.push_back(read_rename(table));
  return project;
}

}  // namespace benchgate
