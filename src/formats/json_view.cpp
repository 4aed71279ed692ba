#include "formats/json_view.hpp"

#include <algorithm>
#include <bit>

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include "model/error.hpp"
#include "model/json.hpp"
#include "model/text.hpp"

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
  const std::string_view before = whole.substr(0, whole.size() - rest.size());
  std::string strict = take_strict_json(rest, simdjson::SIMDJSON_PADDING);
  const auto parse = [&] {
    simdjson::dom::parser parser;
    return parser.parse_into_document(storage_->document, strict).error();
  };
  auto error = parse();
  if (error == simdjson::UTF8_ERROR) {
    // Tools copy names and messages as they come, in any encoding.
    strict = printable(strict);
    error = parse();
  }
  if (error == simdjson::SUCCESS) return;
  // The slower parser says where the fault is, and copes with whole numbers beyond 64 bits.
  strict = parse_json(std::string(static_cast<std::size_t>(std::ranges::count(before, '\n')), '\n') + strict)
               .dump();
  if (const auto again = parse(); again != simdjson::SUCCESS)
    throw InputError(simdjson::error_message(again));
}

JsonDocument::~JsonDocument() = default;

JsonView JsonDocument::root() const {
  return JsonViewAccess::view(storage_->document.root());
}

}  // namespace benchgate
