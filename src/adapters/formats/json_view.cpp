#include "adapters/formats/json_view.hpp"

#include <algorithm>
#include <bit>

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include "adapters/formats/text_input.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"

namespace benchgate {

using Element = simdjson::dom::element;

struct JsonViewAccess {
  static JsonView view(Element element) {
    JsonView view;
    view.handle_ = std::bit_cast<decltype(view.handle_)>(element);
    view.exists_ = true;
    return view;
  }

  static Element element(const JsonView& view) { return std::bit_cast<Element>(view.handle_); }

  template <typename T>
  static std::optional<T> as(const JsonView& view) {
    T value{};
    return view.exists_ && element(view).get(value) == simdjson::SUCCESS ? std::optional(value)
                                                                         : std::nullopt;
  }
};

JsonView JsonView::operator[](std::string_view key) const {
  const auto object = JsonViewAccess::as<simdjson::dom::object>(*this);
  Element found;
  return object && object->at_key(key).get(found) == simdjson::SUCCESS ? JsonViewAccess::view(found)
                                                                       : JsonView();
}

JsonView JsonView::at(std::size_t index) const {
  const auto list = JsonViewAccess::as<simdjson::dom::array>(*this);
  Element found;
  return list && list->at(index).get(found) == simdjson::SUCCESS ? JsonViewAccess::view(found) : JsonView();
}

bool JsonView::is_null() const {
  return exists_ && JsonViewAccess::element(*this).is_null();
}

bool JsonView::is_true() const {
  return JsonViewAccess::as<bool>(*this).value_or(false);
}

bool JsonView::is_number() const {
  return JsonViewAccess::as<double>(*this).has_value();
}

bool JsonView::is_list() const {
  return exists_ && JsonViewAccess::element(*this).is_array();
}

bool JsonView::is_object() const {
  return exists_ && JsonViewAccess::element(*this).is_object();
}

std::string JsonView::text() const {
  return std::string(JsonViewAccess::as<std::string_view>(*this).value_or(""));
}

bool JsonView::is(std::string_view expected) const {
  return JsonViewAccess::as<std::string_view>(*this) == expected;
}

std::optional<double> JsonView::number() const {
  const auto spelled = JsonViewAccess::as<std::string_view>(*this);
  return spelled ? parse_number(trim(*spelled)) : JsonViewAccess::as<double>(*this);
}

std::vector<double> JsonView::numbers() const {
  std::vector<double> values;
  for (const JsonView& item : items()) {
    if (const auto value = item.number()) values.push_back(*value);
  }
  return values;
}

std::vector<JsonView> JsonView::items() const {
  std::vector<JsonView> views;
  if (const auto list = JsonViewAccess::as<simdjson::dom::array>(*this)) {
    views.reserve(list->size());
    for (const Element item : *list) views.push_back(JsonViewAccess::view(item));
  }
  return views;
}

std::vector<std::pair<std::string_view, JsonView>> JsonView::members() const {
  std::vector<std::pair<std::string_view, JsonView>> views;
  if (const auto object = JsonViewAccess::as<simdjson::dom::object>(*this)) {
    for (const auto [key, value] : *object) views.emplace_back(key, JsonViewAccess::view(value));
  }
  return views;
}

std::string JsonView::dump() const {
  return exists_ ? simdjson::minify(JsonViewAccess::element(*this)) : "";
}

struct JsonDocument::Storage {
  simdjson::dom::document document;
};

JsonDocument::JsonDocument(std::string_view whole, std::string_view& rest)
    : storage_(std::make_unique<Storage>()) {
  const std::size_t start = whole.size() - rest.size();
  const std::string strict = take_strict_json(rest, simdjson::SIMDJSON_PADDING, true);
  simdjson::dom::parser parser;
  const auto error = parser.parse_into_document(storage_->document, strict).error();
  if (error == simdjson::SUCCESS) return;
  // Only the slower parser says where the fault is.
  const auto lines_before = std::ranges::count(whole.substr(0, start), '\n');
  try {
    parse_json(std::string(static_cast<std::size_t>(lines_before), '\n') + strict);
  } catch (const InvalidJson& invalid) {
    const Lines lines = lines_of(whole);
    const std::size_t line = std::min(invalid.line, lines.size()) - 1;
    // A line that starts as JSON does is more likely damaged than printed.
    if (trim(lines[line]).find_first_of("\"{}]") == 0) throw;
    refuse_line(lines, line,
                "other output is mixed with the JSON; have the program write its JSON to a file of its own");
  }
  throw InputError(simdjson::error_message(error));
}

JsonDocument::~JsonDocument() = default;

JsonView JsonDocument::root() const {
  return JsonViewAccess::view(storage_->document.root());
}

}  // namespace benchgate
