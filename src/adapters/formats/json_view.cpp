#include "adapters/formats/json_view.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "adapters/formats/local_json.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/json_parser.hpp"
#include "core/util/text.hpp"

namespace benchgate {

struct JsonViewAccess {
  static JsonView view(const rapidjson::Value& value) {
    JsonView view;
    view.value_ = &value;
    return view;
  }

  static const rapidjson::Value& value(const JsonView& view) {
    return view.exists() ? *static_cast<const rapidjson::Value*>(view.value_) : absent;
  }

  static inline const rapidjson::Value absent;
};

namespace {

const rapidjson::Value& value_of(const JsonView& view) {
  return JsonViewAccess::value(view);
}

std::string_view string_in(const rapidjson::Value& value) {
  return value.IsString() ? std::string_view(value.GetString(), value.GetStringLength()) : std::string_view();
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's own names

/// Numbers become parts of names, so they are spelled as in the rest of benchgate's JSON.
struct CompactWriter : rapidjson::Writer<rapidjson::StringBuffer> {
  explicit CompactWriter(rapidjson::StringBuffer& buffer) : Writer(buffer) {}

  bool Double(double value) {
    const std::string text = dump_compact(value);
    return RawValue(text.data(), text.size(), rapidjson::kNumberType);
  }
};

// NOLINTEND(readability-identifier-naming)

[[noreturn]] void refuse_json(std::string_view whole, const JsonFault& fault) {
  if (fault.kind == JsonFault::Kind::invalid) {
    const Lines lines = lines_of(whole);
    const std::size_t line = std::min(fault.line_in(whole), lines.size()) - 1;
    // A line that starts as JSON does is more likely damaged than printed.
    if (trim(lines[line]).find_first_of("\"{}]") != 0)
      refuse_line(
          lines, line,
          "other output is mixed with the JSON; have the program write its JSON to a file of its own");
  }
  throw InputError(fault.message_in(whole));
}

}  // namespace

JsonView JsonView::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (const auto& [name, value] : value_of(*this).GetObject()) {
    if (name.GetStringLength() == key.size() && key == std::string_view(name.GetString(), key.size()))
      return JsonViewAccess::view(value);
  }
  return {};
}

JsonView JsonView::at(std::size_t index) const {
  const rapidjson::Value& list = value_of(*this);
  return list.IsArray() && index < list.Size() ? JsonViewAccess::view(list.Begin()[index]) : JsonView();
}

bool JsonView::is_null() const {
  return exists() && value_of(*this).IsNull();
}

bool JsonView::is_true() const {
  return value_of(*this).IsTrue();
}

bool JsonView::is_number() const {
  return value_of(*this).IsNumber();
}

bool JsonView::is_list() const {
  return value_of(*this).IsArray();
}

bool JsonView::is_object() const {
  return value_of(*this).IsObject();
}

std::string JsonView::text() const {
  return std::string(string_in(value_of(*this)));
}

bool JsonView::is(std::string_view expected) const {
  return value_of(*this).IsString() && string_in(value_of(*this)) == expected;
}

std::optional<double> JsonView::number() const {
  const rapidjson::Value& value = value_of(*this);
  if (value.IsString()) return parse_number(trim(string_in(value)));
  return value.IsNumber() ? std::optional(value.GetDouble()) : std::nullopt;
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
  if (!is_list()) return views;
  views.reserve(value_of(*this).Size());
  for (const auto& item : value_of(*this).GetArray()) views.push_back(JsonViewAccess::view(item));
  return views;
}

std::vector<std::pair<std::string_view, JsonView>> JsonView::members() const {
  std::vector<std::pair<std::string_view, JsonView>> views;
  if (!is_object()) return views;
  for (const auto& member : value_of(*this).GetObject())
    views.emplace_back(string_in(member.name), JsonViewAccess::view(member.value));
  return views;
}

std::string JsonView::dump() const {
  if (!exists()) return "";
  rapidjson::StringBuffer buffer;
  CompactWriter writer(buffer);
  value_of(*this).Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

struct JsonDocument::Storage : rapidjson::Document {
  std::optional<JsonFault> take(std::string_view& text) {
    std::optional<JsonFault> fault;
    auto fill = [&](rapidjson::Document& /*itself*/) {
      fault = take_json(text, *this);
      return !fault;
    };
    Populate(fill);
    return fault;
  }

  bool NotANumber() { return String("NaN", 3, false); }  // NOLINT(readability-identifier-naming)
};

JsonDocument::JsonDocument(std::string_view whole, std::string_view& rest)
    : storage_(std::make_unique<Storage>()) {
  const std::string_view before = whole.substr(0, whole.size() - rest.size());
  const auto fault = storage_->take(rest);
  if (!fault) return;
  const auto plain = fault->kind == JsonFault::Kind::invalid ? take_local_json(whole, rest) : std::nullopt;
  if (!plain) refuse_json(whole, *fault);
  std::string_view text = *plain;
  if (auto other = storage_->take(text)) {
    const std::string mended = std::string(before) + *plain;
    other->place = mended.data() + before.size() + (other->place - plain->data());
    refuse_json(mended, *other);
  }
}

JsonDocument::~JsonDocument() = default;

JsonView JsonDocument::root() const {
  return JsonViewAccess::view(*storage_);
}

}  // namespace benchgate
