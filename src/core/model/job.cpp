#include "core/model/job.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"

namespace benchgate {
namespace {

constexpr std::string_view job_schema = "benchgate.job/1";

OrderedJson sandbox_fields(const SandboxSpec& sandbox) {
  return {{"mode", name_of(sandbox.mode)},
          {"mounts", sandbox.mounts},
          {"hidden", sandbox.hidden},
          {"prepare_has_network", sandbox.prepare_has_network},
          {"may_be_turned_off", sandbox.may_be_turned_off},
          {"vendor", sandbox.vendor ? OrderedJson(name_of(*sandbox.vendor)) : OrderedJson()}};
}

SandboxSpec read_sandbox_fields(const Json& fields) {
  return {enum_named<SandboxMode>(text_member(fields, "mode")).value_or(SandboxMode::required),
          fields.at("mounts"),
          fields.at("hidden"),
          fields.at("prepare_has_network"),
          enum_named<Vendor>(text_member(fields, "vendor")),
          member(fields, "may_be_turned_off") == true};
}

}  // namespace

std::string job_to_json(const JobSpec& job) {
  OrderedJson document{{"schema", job_schema},
                       {"repository", job.repository},
                       {"previous", job.revision.previous.commit},
                       {"previous_label", job.revision.previous.label},
                       {"current", job.revision.current.commit},
                       {"current_label", job.revision.current.label},
                       {"working_tree", job.working_tree},
                       {"policy_commit", job.policy_commit},
                       {"cache_folder", job.cache_folder},
                       {"previous_trust", job.trust.previous},
                       {"current_trust", job.trust.current},
                       {"keeps_downloads", job.keeps_downloads},
                       {"submodules", job.submodules},
                       {"sandbox", sandbox_fields(job.sandbox)},
                       {"notes", job.notes},
                       {"slot", job.slot},
                       {"rebuild", job.rebuild},
                       {"testbed", job.testbed},
                       {"environment", job.environment},
                       {"timeout_seconds", job.timeout.count()},
                       {"suites", job.suites},
                       {"filters", job.filters}};
  if (!job.project_folder.empty()) document["project_folder"] = job.project_folder;
  if (job.config) document["config"] = {{"name", job.config->name}, {"text", job.config->text}};
  if (!job.definition_commit.empty()) document["definition_commit"] = job.definition_commit;
  if (job.always_paired) document["always_paired"] = true;
  if (job.gpu) document["gpu"] = *job.gpu;
  if (job.threshold) document["threshold"] = *job.threshold;
  if (job.budget) document["budget_seconds"] = job.budget->count();
  if (job.max_rounds) document["max_rounds"] = *job.max_rounds;
  if (job.may_fall_back) document["may_fall_back"] = true;
  for (const auto& [suite, history] : job.histories) document["histories"][suite] = history_fields(history);
  return dump_json(document);
}

JobSpec job_from_json(std::string_view text) {
  const Json document = parse_json(text);
  require_schema(document, job_schema);
  JobSpec job;
  try {
    document.at("repository").get_to(job.repository);
    document.at("previous").get_to(job.revision.previous.commit);
    document.at("previous_label").get_to(job.revision.previous.label);
    document.at("current").get_to(job.revision.current.commit);
    document.at("current_label").get_to(job.revision.current.label);
    document.at("working_tree").get_to(job.working_tree);
    document.at("policy_commit").get_to(job.policy_commit);
    document.at("cache_folder").get_to(job.cache_folder);
    document.at("previous_trust").get_to(job.trust.previous);
    document.at("current_trust").get_to(job.trust.current);
    document.at("keeps_downloads").get_to(job.keeps_downloads);
    document.at("submodules").get_to(job.submodules);
    document.at("notes").get_to(job.notes);
    job.sandbox = read_sandbox_fields(document.at("sandbox"));
    document.at("slot").get_to(job.slot);
    document.at("rebuild").get_to(job.rebuild);
    document.at("testbed").get_to(job.testbed);
    document.at("environment").get_to(job.environment);
    document.at("suites").get_to(job.suites);
    document.at("filters").get_to(job.filters);
    job.timeout = Seconds(document.at("timeout_seconds").get<double>());
    job.project_folder = text_member(document, "project_folder");
    job.definition_commit = text_member(document, "definition_commit");
    job.always_paired = member(document, "always_paired") == true;
    job.threshold = number_member(document, "threshold");
    if (document.contains("config"))
      job.config = {document["config"].at("name"), document["config"].at("text")};
    if (document.contains("gpu")) job.gpu = document["gpu"].get<int>();
    if (document.contains("max_rounds")) job.max_rounds = document["max_rounds"].get<int>();
    if (const auto budget = number_member(document, "budget_seconds")) job.budget = Seconds(*budget);
    job.may_fall_back = member(document, "may_fall_back") == true;
    for (const auto& [suite, history] : member(document, "histories").items())
      job.histories[suite] = read_history_fields(history);
  } catch (const Json::exception& error) {
    throw InputError(std::string("not a valid job: ") + error.what());
  }
  return job;
}

}  // namespace benchgate
