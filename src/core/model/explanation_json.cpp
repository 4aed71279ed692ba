#include "core/model/explanation_json.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"

namespace benchgate {
namespace {

OrderedJson launch_fields(const std::optional<LaunchShape>& launch) {
  if (!launch) return nullptr;
  return {{"grid", launch->grid},
          {"block", launch->block},
          {"registers", launch->registers},
          {"shared_bytes", launch->shared_bytes},
          {"local_bytes", launch->local_bytes}};
}

OrderedJson activity_fields(const Activity& activity) {
  OrderedJson fields{
      {"kind", name_of(activity.kind)}, {"name", activity.name}, {"short_name", activity.short_name}};
  if (!activity.previous_name.empty()) fields["previous_name"] = activity.previous_name;
  for (const Side side : both_sides) {
    const Usage& usage = activity.usage[side];
    OrderedJson& own = fields[std::string(name_of(side))];
    own = {{"count", usage.count}, {"time_ns", usage.nanoseconds}, {"bytes", usage.bytes}};
    if (usage.launch) own["launch"] = launch_fields(usage.launch);
  }
  return fields;
}

Usage read_usage(const Json& object) {
  const auto figure = [&](const char* key) { return number_member(object, key).value_or(0); };
  Usage usage{figure("count"), figure("time_ns"), figure("bytes")};
  if (const Json& launch = member(object, "launch"); launch.is_object()) {
    const auto whole = [](const Json& value) {
      if (!value.is_number_unsigned()) throw InputError("a launch's figures must be whole numbers");
      return value.get<std::uint32_t>();
    };
    const auto extent = [&](const Json& list) {
      return std::array{whole(list.at(0)), whole(list.at(1)), whole(list.at(2))};
    };
    usage.launch = {extent(launch.at("grid")), extent(launch.at("block")), whole(launch.at("registers")),
                    whole(launch.at("shared_bytes")), whole(launch.at("local_bytes"))};
  }
  return usage;
}

}  // namespace

OrderedJson explanation_fields(const Explanation& explanation) {
  OrderedJson fields{{"cause", name_of(explanation.cause)}, {"text", explanation.text}};
  if (explanation.share) fields["share"] = *explanation.share;
  if (const Activity* kernel = explanation.blamed_kernel()) {
    fields["kernel"] = kernel->name;
    for (const Side side : both_sides)
      fields["launch"][std::string(name_of(side))] = launch_fields(kernel->usage[side].launch);
  }
  for (const Activity& activity : explanation.activities)
    fields["activities"].push_back(activity_fields(activity));
  for (const auto& [name, unit, value] : explanation.counters)
    fields["counters"].push_back(
        {{"name", name}, {"unit", unit}, {"previous", value.previous}, {"current", value.current}});
  if (!explanation.profile_command.empty()) fields["profile_command"] = explanation.profile_command;
  for (const Side side : both_sides) {
    const std::string key(name_of(side));
    if (explanation.overlap) fields["overlap_ns"][key] = (*explanation.overlap)[side];
    for (const auto& [kind, activity, start, duration, asked] : explanation.timeline[side]) {
      fields["timeline"][key].push_back({{"kind", name_of(kind)},
                                         {"activity", activity ? OrderedJson(*activity) : OrderedJson()},
                                         {"start_ns", start},
                                         {"time_ns", duration},
                                         {"asked_ns", asked}});
    }
  }
  return fields;
}

Explanation read_explanation(const Json& object) {
  Explanation explanation{.cause = enum_member<Cause>(object, "cause"),
                          .text = text_member(object, "text"),
                          .share = number_member(object, "share"),
                          .profile_command = text_member(object, "profile_command")};
  for (const Json& activity : member(object, "activities")) {
    explanation.activities.push_back(
        {enum_member<ActivityKind>(activity, "kind"),
         text_member(activity, "name"),
         text_member(activity, "previous_name"),
         text_member(activity, "short_name"),
         {read_usage(member(activity, "previous")), read_usage(member(activity, "current"))}});
  }
  for (const Json& counter : member(object, "counters")) {
    explanation.counters.push_back(
        {text_member(counter, "name"),
         text_member(counter, "unit"),
         {number_member(counter, "previous").value_or(0), number_member(counter, "current").value_or(0)}});
  }
  if (const Json& overlap = member(object, "overlap_ns"); overlap.is_object())
    explanation.overlap = {number_member(overlap, "previous").value_or(0),
                           number_member(overlap, "current").value_or(0)};
  for (const Side side : both_sides) {
    for (const Json& entry : member(member(object, "timeline"), std::string(name_of(side)).c_str())) {
      const auto figure = [&](const char* key) { return number_member(entry, key).value_or(0); };
      const Json& activity = member(entry, "activity");
      const bool is_listed =
          activity.is_number_unsigned() && activity.get<std::size_t>() < explanation.activities.size();
      explanation.timeline[side].push_back(
          {enum_member<ActivityKind>(entry, "kind"),
           is_listed ? std::optional(activity.get<std::size_t>()) : std::nullopt, figure("start_ns"),
           figure("time_ns"), figure("asked_ns")});
    }
  }
  return explanation;
}

std::string trace_report_to_json(const TraceReport& report) {
  const bool has_both = !report.commands.previous.empty();
  const OrderedJson heading{
      {"schema", "benchgate.trace/1"},
      {"commands",
       {{"previous", text_or_null(report.commands.previous)}, {"current", report.commands.current}}}};
  return dump_json(heading, "activities", report.activities.size(), [&](std::size_t i) {
    OrderedJson fields = activity_fields(report.activities[i]);
    if (!has_both) fields.erase("previous");
    return fields;
  });
}

}  // namespace benchgate
