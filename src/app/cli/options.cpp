#include "app/cli/options.hpp"

#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

#include "adapters/formats/results.hpp"
#include "core/config/project_config.hpp"
#include "core/model/result_pattern.hpp"
#include "core/system/files.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"
#include "core/system/terminal.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate::cli {
namespace {

/// The other tools' tables are only for reports.
Format parse_format(const std::string& name, bool is_report) {
  const auto names = names_of(Format{});
  const auto format = enum_named<Format>(name);
  if (format && (is_report || format <= Format::json)) return *format;
  throw InputError(unknown_choice("format", name, std::span(names).first(is_report ? names.size() : 3)));
}

/// The file's folder is made and checked now, so that a typing mistake does not cost a measurement.
std::pair<Format, std::string> parse_report_file(const std::string& choice, bool is_report) {
  const std::size_t sign = choice.find('=');
  if (sign == std::string::npos || sign + 1 == choice.size())
    throw InputError(
        fmt::format(R"(--report: write "{}" as FORMAT=FILE, such as json=report.json)", printable(choice)));
  const Format format = parse_format(choice.substr(0, sign), is_report);
  // A shell does not expand a tilde there.
  const std::string written = choice.substr(sign + 1);
  const fs::path file = fs::absolute(
      written.starts_with("~/") ? environment_variable("HOME").value_or("~") + written.substr(1) : written);
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  if (fs::is_directory(file) || ::access((fs::exists(file) ? file : file.parent_path()).c_str(), W_OK) != 0 ||
      !fs::is_directory(file.parent_path()))
    throw InputError("--report: cannot write to " + printable(written));
  return {format, file};
}

double parse_threshold(const std::string& text) {
  const double threshold = parse_percentage(text);
  if (const auto warning = threshold_warning(threshold)) print_warning(*warning);
  return threshold;
}

}  // namespace

void add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
  command.add_option(name, target, help)->allow_extra_args(false)->type_name("GLOB");
}

void add_reading_options(CLI::App& command, ReadOptions& reading) {
  add_parsed(command, "--tool", reading.tool, parse_tool,
             "What wrote the results; by default, their content decides")
      ->type_name("TOOL");
  command.add_option("--pattern", reading.pattern, "Make a row of each printed line that holds a match")
      ->type_name("REGEX");
  command.add_option("--unit", reading.unit, "The unit of the pattern's values, if it captures none")
      ->type_name("UNIT");
  command.parse_complete_callback([&reading] {
    if (const auto fault = settle_pattern(reading))
      throw InputError(fmt::format("--{}: {}", fault->key, fault->message));
  });
  command.add_option("--metric", reading.metrics, "A counter to use in place of the time; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
}

void add_threshold_option(CLI::App& command, std::optional<double>& threshold) {
  add_parsed(command, "--threshold", threshold, parse_threshold,
             "The smallest change to report, such as 5%, over any rule")
      ->type_name("PERCENT");
}

void add_history_choices(CLI::App& command, HistoryRequest& request) {
  command.add_option("--suite", request.suite, "The suite, where the history has several")->type_name("NAME");
  command.add_option("--testbed", request.testbed, "The testbed, where the database has several")
      ->type_name("NAME");
  command.add_option("--repository", request.repository, "The repository, where the database has several")
      ->type_name("OWNER/NAME");
}

OutputOptions::OutputOptions(CLI::App& command, bool is_report) {
  add_parsed(
      command, "--format", format_, [=](const std::string& name) { return parse_format(name, is_report); },
      is_report ? "terminal (the default), markdown, json, junit, html, classic or nvbench"
                : "terminal (the default), markdown or json")
      ->type_name("FORMAT");
  const auto take_files = [=, this](const std::vector<std::string>& choices) {
    for (const std::string& choice : choices) files_.push_back(parse_report_file(choice, is_report));
  };
  command
      .add_option_function<std::vector<std::string>>("--report", take_files,
                                                     "Also write it there, in that format; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FORMAT=FILE");
  if (is_report) command.add_flag("--all", all_rows_, "List every benchmark, however many there are");
}

void OutputOptions::emit(const Renderer& render) const {
  RenderOptions options{.all_rows = all_rows_,
                        .most_bytes = all_rows_ ? std::string::npos : limits::comment_bytes};
  std::string failures;
  for (const auto& [format, file] : files_) {
    options.format = format;
    // Not by renaming, since it may be a pipe or a device.
    if (!(std::ofstream(file) << render(options) << std::flush)) failures += ' ' + printable(file);
  }
  options.format = format_;
  options.style = {wants_colour(STDOUT_FILENO), terminal_width(STDOUT_FILENO)};
  print_result(render(options));
  if (!failures.empty()) throw std::runtime_error("cannot write to" + failures);
}

int OutputOptions::print(const Report& report) const {
  emit([&](const RenderOptions& options) { return render_report(report, options); });
  return exit_code(report);
}

PolicyOptions::PolicyOptions(CLI::App& command) {
  command.add_option("--config", config_, "Where the rules are; by default ./benchgate.toml, if it exists")
      ->type_name("FILE");
  add_threshold_option(command, threshold_);
}

Policy PolicyOptions::load() const {
  Project project;
  if (const std::string file = config_.empty() ? project_file : config_;
      !config_.empty() || fs::exists(file)) {
    project = parse_project(read_file(file, limits::config_file_bytes), file);
  }
  for (const std::string& warning : project.warnings) print_warning(warning);
  if (threshold_) project.policy.override_threshold(*threshold_);
  return project.policy;
}

void add_expect_faster_flag(CLI::App& command, bool& expects_faster) {
  command.add_flag("--expect-faster", expects_faster,
                   "Exit with 0 only if a benchmark improved, none regressed or is gone, and no output or "
                   "check shows a fault");
}

void add_measuring_options(CLI::App& command, JobSpec& job) {
  job.testbed = host_name();
  add_repeatable(command, "--filter", job.filters, "Only benchmarks whose names match; may be repeated");
  add_parsed(command, "--budget", job.budget, parse_duration,
             "How long to measure each suite at most; 10m by default")
      ->type_name("TIME");
  command.add_option("--max-rounds", job.max_rounds, "How many rounds to take at most; 64 by default")
      ->check(CLI::Range(2, most_rounds).description(""));
  command.add_option("--gpu", job.gpu, "The index of the GPU to use")
      ->check(CLI::Range(0, 1023).description(""));
  command.add_option("--testbed", job.testbed, "This machine's name in reports and histories")
      ->type_name("NAME");
}

}  // namespace benchgate::cli
