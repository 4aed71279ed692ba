#include <set>

#include <fmt/core.h>

#include "adapters/formats/text_input.hpp"
#include "app/ci_job/ci_checkout.hpp"
#include "app/cli/ci_output.hpp"
#include "app/cli/lineage.hpp"
#include "core/model/report_checks.hpp"
#include "core/model/report_json.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "verdict/judge/merge.hpp"

namespace benchgate::cli {
namespace {

Report read_report_file(const fs::path& file) {
  // A fork's artifact could hold a link to a file of this job's.
  const std::string text = read_plain_file(file, limits::result_file_bytes);
  try {
    Report report = report_from_json(decode_text(text), foreign_report_limits);
    check_report(report);
    return report;
  } catch (const InputError& error) {
    throw InputError(printable(file.string()) + ": " + error.what());
  }
}

/// A folder stands for the JSON files below it, since each artifact is unpacked into a folder of its own.
std::set<fs::path> report_files(const std::vector<std::string>& paths) {
  std::set<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.path().extension() == ".json") files.insert(entry.path());
    }
  }
  if (files.empty()) throw InputError("there is no JSON report there; write one with --report json=FILE");
  if (files.size() > most_shards) throw InputError(fmt::format("the limit is {} reports", most_shards));
  return files;
}

class PublishCommand {
 public:
  explicit PublishCommand(CLI::App& command) : output_(command) {
    command.add_option("REPORT", paths_, "JSON reports on the same commits, or folders of them")->required();
    command.add_option("--testbed", testbed_, "Whose comment to edit, as given to benchgate ci")
        ->type_name("NAME");
    command.footer(
        "The job's event or --pull-request chooses where it goes; a report never does.\n\nExample:\n  "
        "benchgate publish shard-1.json shard-2.json");
  }

  int operator()() const {
    std::vector<Report> parts;
    for (const fs::path& file : report_files(paths_)) parts.push_back(read_report_file(file));
    const Report report = merge_reports(parts);
    const TrustedCheckout trust;
    const Credentials credentials = read_credentials(surrounding_repository());
    const CiEvent event = output_.event(surrounding_repository(), credentials);
    const std::string& commit = report.revision.current.commit;
    if ((event.follows_workflow || event.is_on_default_branch()) && commit != event.head)
      throw InputError(fmt::format("the report is of {}, but this job is for {}",
                                   commit.empty() ? "no commit" : short_commit(commit),
                                   short_commit(event.head)));
    // Each testbed has a history of its own.
    if (!report.testbed.name.empty()) parts = {report};
    return output_.finish(report, std::move(parts), testbed_, event, credentials);
  }

 private:
  CiOutput output_;
  std::vector<std::string> paths_;
  std::string testbed_ = default_testbed;
};

}  // namespace

Action define_publish(CLI::App& command) {
  return action_of<PublishCommand>(command);
}

}  // namespace benchgate::cli
