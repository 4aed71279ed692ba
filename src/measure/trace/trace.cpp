#include "measure/trace/trace.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate::trace {
namespace {

[[noreturn]] void refuse_damage() {
  throw InputError("its trace is damaged");
}

std::uint64_t whole_number(const Json& value, std::uint64_t end = UINT64_MAX) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= end) refuse_damage();
  return value.get<std::uint64_t>();
}

const Json& list_of(const Json& document, const char* key, std::size_t most) {
  if (!document.at(key).is_array() || document.at(key).size() > most) refuse_damage();
  return document.at(key);
}

std::uint64_t optional_number(const Json& object, const char* key, std::uint64_t otherwise = 0) {
  return object.contains(key) ? whole_number(object.at(key)) : otherwise;
}

Operation read_operation(const Json& object, std::size_t name_count) {
  const auto figure = [&](const char* key) { return double(whole_number(object.at(key))); };
  const auto kind = enum_named<ActivityKind>(text_member(object, "kind"));
  if (!kind || figure("count") == 0) refuse_damage();
  Operation operation{*kind,
                      whole_number(object.at("name"), name_count),
                      {figure("count"), figure("time_ns"), figure("bytes")}};
  const auto at = [&](std::size_t i) {
    return std::uint32_t(whole_number(object.at("launch").at(i), UINT32_MAX));
  };
  if (at(0) > 0) operation.usage.launch = {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}, at(6), at(7), at(8)};
  operation.usage.code = optional_number(object, "code");
  operation.busy_nanoseconds = double(optional_number(object, "busy_ns", whole_number(object.at("time_ns"))));
  operation.cubin = optional_number(object, "cubin");
  return operation;
}

Trace read_trace_fields(const Json& document) {
  if (text_member(document, "schema") != "benchgate.tracer/1") refuse_damage();
  if (const std::string problem = text_member(document, "problem"); !problem.empty())
    throw InputError(abbreviate(printable(problem), 300));
  // Well above what the tracer writes.
  constexpr std::size_t most_items = 100'000;
  constexpr std::size_t most_events = 3'000'000;
  constexpr std::size_t longest_symbol = 16'000;
  Trace trace;
  for (const Json& name : list_of(document, "names", most_items))
    trace.symbols.push_back(abbreviate(printable(name.get<std::string>()), longest_symbol));
  if (std::ranges::count(trace.symbols, "") > 0) refuse_damage();
  trace.names = trace.symbols;
  for (const Json& operation : list_of(document, "operations", most_items))
    trace.operations.push_back(read_operation(operation, trace.names.size()));
  for (const Json& event : list_of(document, "timeline", most_events)) {
    trace.timeline.push_back({whole_number(event.at(0), trace.operations.size()),
                              double(whole_number(event.at(1))), double(whole_number(event.at(2))),
                              double(whole_number(event.at(3))),
                              event.size() > 4 ? double(whole_number(event.at(4))) : 0});
  }
  if (!std::ranges::is_sorted(trace.timeline, {}, &Event::call)) refuse_damage();
  for (const Json& span : list_of(document, "timed_spans", most_events))
    trace.timed_spans.push_back({double(whole_number(span.at(0))), double(whole_number(span.at(1)))});
  for (const Json& part : member(document, "parts"))
    trace.parts.push_back(
        {part.at(0).get<std::string>(), double(whole_number(part.at(1))), double(whole_number(part.at(2)))});
  trace.marks = optional_number(document, "marks");
  trace.idle_nanoseconds = double(optional_number(document, "idle_ns"));
  trace.peak_bytes = double(optional_number(document, "peak_bytes"));
  for (const auto& [name, version] : member(document, "libraries").items())
    add_reported_version(trace.libraries, name, version.get<std::string>());
  return trace;
}

bool is_present(const fs::path& file) {
  return fs::exists(fs::symlink_status(file));
}

/// Counts the file against the room that is left.
std::string read_within(const fs::path& file, std::size_t& room) {
  try {
    std::string text = read_plain_file(file, room);
    room -= text.size();
    return text;
  } catch (const InputError&) {
    throw InputError(fmt::format("its traces are not plain files of at most {} MiB in all",
                                 limits::trace_bytes / limits::mebibyte));
  }
}

void read_cubins(const fs::path& folder, Trace& trace, std::size_t& room) {
  std::map<std::uint64_t, std::shared_ptr<const std::string>> files;
  for (const Operation& operation : trace.operations) {
    const auto [file, is_new] = files.try_emplace(operation.cubin);
    const fs::path path = folder / fmt::format("{}.cubin", operation.cubin);
    if (is_new && fs::is_regular_file(fs::symlink_status(path)) && fs::file_size(path) <= room)
      file->second = std::make_shared<std::string>(read_within(path, room));
    if (file->second) trace.cubins[operation.usage.code] = file->second;
  }
}

}  // namespace

Trace part_of(const Trace& trace, std::size_t part) {
  const double first = trace.parts[part].first_call;
  const double end = part + 1 < trace.parts.size() ? trace.parts[part + 1].first_call : HUGE_VAL;
  Trace own;
  std::map<std::size_t, std::size_t> operations;
  std::map<std::size_t, std::size_t> names;
  for (auto event = std::ranges::lower_bound(trace.timeline, first, {}, &Event::call);
       event != trace.timeline.end() && event->call < end; ++event) {
    const Operation& whole = trace.operations[event->operation];
    const auto [name, is_new_name] = names.try_emplace(whole.name, names.size());
    if (is_new_name) {
      own.symbols.push_back(trace.symbols[whole.name]);
      own.names.push_back(trace.names[whole.name]);
    }
    const auto [place, is_new] = operations.try_emplace(event->operation, operations.size());
    if (is_new)
      own.operations.push_back(
          {whole.kind, name->second, {.launch = whole.usage.launch, .code = whole.usage.code}});
    if (is_new && trace.cubins.contains(whole.usage.code))
      own.cubins.insert(*trace.cubins.find(whole.usage.code));
    Usage& usage = own.operations[place->second].usage;
    ++usage.count;
    usage.nanoseconds += event->duration;
    usage.bytes += whole.usage.bytes / whole.usage.count;
    own.timeline.emplace_back(*event).operation = place->second;
  }
  std::ranges::copy_if(trace.timed_spans, std::back_inserter(own.timed_spans), [&](const TimedSpan& span) {
    return span.first_call >= first && span.last_call < end;
  });
  return own;
}

Trace read_trace(std::string_view text) {
  Json document;
  try {
    document = parse_json(text);
  } catch (const InputError&) {
    refuse_damage();
  }
  try {
    return read_trace_fields(document);
  } catch (const Json::exception&) {
    refuse_damage();
  }
}

std::vector<Trace> read_trace_folder(const fs::path& folder, bool with_cubins) try {
  constexpr std::size_t most_processes = 1000;
  std::vector<Trace> traces;
  std::size_t room = limits::trace_bytes;
  std::size_t cubin_room = limits::trace_bytes;
  for (const fs::directory_entry& process : fs::directory_iterator(folder)) {
    if (traces.size() == most_processes)
      throw InputError(fmt::format("more than {} of its processes use the GPU", most_processes));
    if (!fs::is_directory(process.symlink_status())) refuse_damage();
    if (!is_present(process.path() / "trace.json"))
      throw InputError("a process that used the GPU crashed, was killed, or left without its exit handlers");
    Trace& trace = traces.emplace_back(read_trace(read_within(process.path() / "trace.json", room)));
    if (with_cubins) read_cubins(process.path(), trace, cubin_room);
  }
  return traces;
} catch (const fs::filesystem_error&) {
  refuse_damage();
}

}  // namespace benchgate::trace
