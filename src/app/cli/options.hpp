#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/history_source.hpp"
#include "app/cli/subcommands.hpp"
#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "core/util/error.hpp"
#include "reporting/render/render.hpp"

// Groups of options that several commands share. Each registers itself, so it must outlive the parse.

namespace benchgate::cli {

/// An option whose text `parse` checks at once, so that bad usage stops a command before it starts work.
template <typename Target, typename Parser>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, Target& target, Parser parse,
                        const std::string& help) {
  const auto assign = [&target, parse, name](const std::string& text) {
    try {
      target = parse(text);
    } catch (const InputError& error) {
      throw InputError(name + ": " + error.what());
    }
  };
  return command.add_option_function<std::string>(name, assign, help);
}

/// May be given many times, with one value each time.
void add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                    const std::string& help);

/// --tool, --pattern, --unit and --metric.
void add_reading_options(CLI::App& command, ReadOptions& reading);
void add_threshold_option(CLI::App& command, std::optional<double>& threshold);

void add_expect_faster_flag(CLI::App& command, bool& expects_faster);

/// --repository, --testbed and --suite.
void add_history_choices(CLI::App& command, HistoryRequest& request);

class OutputOptions {
 public:
  OutputOptions(CLI::App& command, bool is_report);

  using Renderer = std::function<std::string(const RenderOptions&)>;

  /// Writes each --report file, and then prints.
  void emit(const Renderer& render) const;

  /// Prints the report, and returns its exit code.
  int print(const Report& report) const;

 private:
  Format format_ = Format::terminal;
  bool all_rows_ = false;

  std::vector<std::pair<Format, std::string>> files_;
};

/// For commands that have no repository to take benchgate.toml from.
class PolicyOptions {
 public:
  explicit PolicyOptions(CLI::App& command);

  /// From --config, or else ./benchgate.toml if there is one.
  Policy load() const;

 private:
  std::string config_;
  std::optional<double> threshold_;
};

/// --filter, --budget, --max-rounds, --gpu and --testbed, which go into the job.
void add_measuring_options(CLI::App& command, JobSpec& job);

}  // namespace benchgate::cli
