#include "adapters/formats/data_js.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "adapters/formats/action_entry.hpp"
#include "adapters/formats/json_view.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

ActionSet read_set(std::string_view name, JsonView entries) {
  ActionSet set{std::string(name)};
  try {
    if (!entries.is_list()) throw InputError("expected a list");
    for (const JsonView entry : entries.items()) set.entries.push_back(read_action_entry(entry));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format(R"(entry {} of "{}": {})", set.entries.size() + 1, printable(name), error.what()));
  }
  return set;
}

ActionData read_sets(std::string_view text) {
  constexpr const char* expected = R"(not a history: expected window.BENCHMARK_DATA = {"entries": ...})";
  const auto start = text.find('{');
  if (start == std::string::npos) throw InputError(trim(text).empty() ? "it is empty" : expected);
  std::string_view rest = text.substr(start);
  const JsonDocument document(text, rest);
  const JsonView root = document.root();
  if (!root["entries"].is_object()) throw InputError(expected);
  // Writing the file again would lose it.
  if (!trim(rest).empty() && trim(rest) != ";")
    throw InputError("more text follows the history; was a merge left unfinished?");

  ActionData data{.last_update = read_milliseconds(root["lastUpdate"]),
                  .repository_url = root["repoUrl"].text(),
                  .is_script = !trim(text.substr(0, start)).empty()};
  for (const auto& [name, entries] : root["entries"].members()) data.sets.push_back(read_set(name, entries));
  return data;
}

std::string indented_entries(const ActionSet& set) {
  std::string text;
  for (const ActionEntry& entry : set.entries) {
    text += (text.empty() ? "[\n      " : ",\n      ") +
            replace_all(parse_ordered_json(entry.json).dump(2), "\n", "\n      ");
  }
  return text.empty() ? "[]" : text + "\n    ]";
}

}  // namespace

ActionData read_data_js(std::string bytes, const std::string& source) {
  try {
    return read_sets(decode_text(std::move(bytes)));
  } catch (const InputError& error) {
    throw InputError(printable(source) + ": " + error.what());
  }
}

std::string write_data_js(const ActionData& data) {
  std::string text = fmt::format("{}{{\n  \"lastUpdate\": {},\n  \"repoUrl\": {},\n  \"entries\": {{",
                                 data.is_script ? "window.BENCHMARK_DATA = " : "", data.last_update,
                                 dump_compact(data.repository_url));
  for (const ActionSet& set : data.sets) {
    text += fmt::format("{}\n    {}: {}", &set == &data.sets.front() ? "" : ",", dump_compact(set.name),
                        indented_entries(set));
  }
  return text + "\n  }\n}\n";
}

}  // namespace benchgate
