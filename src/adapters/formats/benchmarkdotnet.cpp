#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"

namespace benchgate {
namespace {

/// The brief export has no FullName.
std::string dotnet_name(JsonView entry) {
  std::string name = entry["FullName"].text();
  if (!name.empty()) return name;
  for (const char* key : {"Namespace", "Type", "Method"}) {
    if (!entry[key].text().empty()) name += (name.empty() ? "" : ".") + entry[key].text();
  }
  return entry["Parameters"].text().empty() ? name : name + '(' + entry["Parameters"].text() + ')';
}

/// From "Type.Method: Job(Runtime=...) [Parameters]", the job's settings. Its id may be random.
std::string dotnet_job(JsonView entry) {
  std::string job = entry["DisplayInfo"].text();
  job.erase(0, job.find(": ") == std::string::npos ? job.size() : job.find(": ") + 2);
  job.resize(std::min(job.find(" ["), job.size()));
  if (job.starts_with("Job-") && job.ends_with(')') && job.find('(') != std::string::npos) {
    job = job.substr(job.find('(') + 1);
    job.pop_back();
  }
  return job;
}

ResultSet read_benchmarkdotnet(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const JsonView entry : benchmark_entries(document["Benchmarks"])) {
    Result& result = results.benchmarks.emplace_back(
        measured(dotnet_name(entry), entry["Statistics"]["Mean"].number(), "ns"));
    result.deviation = entry["Statistics"]["StandardDeviation"].number();
    result.scope = dotnet_job(entry);
    if (const auto bytes = entry["Memory"]["BytesAllocatedPerOperation"].number())
      result.counters["memory"] = *bytes;
  }
  number_namesakes(results.benchmarks);
  return results;
}

}  // namespace

ResultFormat benchmarkdotnet_format() {
  const auto fits = [](JsonView root) { return root["Benchmarks"].is_list(); };
  return {.json = {{fits, read_benchmarkdotnet}}};
}

}  // namespace benchgate
