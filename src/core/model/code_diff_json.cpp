#include "core/model/code_diff_json.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"

namespace benchgate {
namespace {

OrderedJson resource_fields(const std::optional<KernelResources>& resources) {
  if (!resources) return nullptr;
  return {{"instructions", resources->instructions},
          {"registers", resources->registers},
          {"shared_bytes", resources->shared_bytes},
          {"stack_bytes", resources->stack_bytes},
          {"spill_bytes", resources->spill_bytes ? OrderedJson(*resources->spill_bytes) : OrderedJson()}};
}

std::optional<KernelResources> read_resources(const Json& object) {
  if (!object.is_object()) return std::nullopt;
  const auto size = [&](const char* key) { return object.value(key, std::size_t{0}); };
  KernelResources resources{size("instructions"), size("registers"), size("shared_bytes"),
                            size("stack_bytes")};
  if (member(object, "spill_bytes").is_number()) resources.spill_bytes = size("spill_bytes");
  return resources;
}

OrderedJson kernel_fields(const KernelChange& kernel) {
  OrderedJson fields{{"name", kernel.name},
                     {"status", name_of(kernel.status)},
                     {"architecture", kernel.architecture},
                     {"previous", resource_fields(kernel.resources.previous)},
                     {"current", resource_fields(kernel.resources.current)}};
  if (!kernel.previous_name.empty()) fields["previous_name"] = kernel.previous_name;
  if (kernel.status == KernelStatus::changed) fields["diff"] = kernel.diff;
  if (kernel.diff_cut) fields["diff_cut"] = true;
  return fields;
}

KernelChange read_kernel(const Json& object) {
  return {
      .name = text_member(object, "name"),
      .previous_name = text_member(object, "previous_name"),
      .architecture = text_member(object, "architecture"),
      .status = enum_member<KernelStatus>(object, "status"),
      .resources = {read_resources(member(object, "previous")), read_resources(member(object, "current"))},
      .diff = text_member(object, "diff"),
      .diff_cut = member(object, "diff_cut") == true};
}

std::vector<std::string> read_texts(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& text : list) texts.push_back(text.get<std::string>());
  return texts;
}

}  // namespace

OrderedJson code_diff_fields(const CodeDiff& diff) {
  OrderedJson fields{{"schema", "benchgate.code/1"}, {"status", name_of(diff.status())}};
  if (!diff.suites.empty()) fields["suites"] = diff.suites;
  fields["not_compared"] = diff.gaps;
  if (diff.lacks_code) fields["no_gpu_code"] = true;
  if (diff.is_run_time) fields["run_time"] = true;
  for (const Side side : both_sides) fields["files"][std::string(name_of(side))] = diff.files[side];
  fields["summary"]["kernels"] = diff.total();
  for (std::size_t i = 0; i < diff.counts.size(); ++i) {
    fields["summary"][std::string(names_of(KernelStatus{})[i])] = diff.counts[i];
  }
  if (diff.kernels.size() < diff.total()) fields["kernels_cut"] = true;
  OrderedJson& kernels = fields["kernels"] = OrderedJson::array();
  for (const KernelChange& kernel : diff.kernels) kernels.push_back(kernel_fields(kernel));
  return fields;
}

CodeDiff read_code_diff(const Json& object) {
  const Json& files = member(object, "files");
  CodeDiff diff{.suites = read_texts(member(object, "suites")),
                .files = {read_texts(member(files, "previous")), read_texts(member(files, "current"))},
                .gaps = read_texts(member(object, "not_compared")),
                .lacks_code = member(object, "no_gpu_code") == true,
                .is_run_time = member(object, "run_time") == true};
  for (std::size_t i = 0; i < diff.counts.size(); ++i) {
    diff.counts[i] =
        member(object, "summary").value(std::string(names_of(KernelStatus{})[i]), std::size_t{0});
  }
  for (const Json& kernel : member(object, "kernels")) diff.kernels.push_back(read_kernel(kernel));
  return diff;
}

}  // namespace benchgate
