#include "core/util/json.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"Infinity", "NaN", "Inf", "inf", "nan"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

std::size_t number_length(std::string_view text) {
  const auto is_part = [](char c) {
    return (c >= '0' && c <= '9') || c == '.' || c == 'e' || c == 'E' || c == '-' || c == '+';
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_part) - text.begin());
}

bool is_huge_integer(std::string_view number) {
  // 2^64 has 20 digits, and -2^63 has 20 characters.
  constexpr std::size_t limit_length = 20;
  if (number.size() < limit_length || number.find_first_of(".eE") != std::string_view::npos) return false;
  return number.size() > limit_length ||
         number > (number.starts_with('-') ? "-9223372036854775808" : "18446744073709551615");
}

std::size_t string_length(std::string_view text) {
  for (std::size_t end = text.find('"', 1); end != std::string_view::npos; end = text.find('"', end + 1)) {
    // An odd count of backslashes escapes the quote.
    if ((end - text.find_last_not_of('\\', end - 1)) % 2 == 1) return end + 1;
  }
  return text.size();
}

/// The library's own way to leave values out takes time that grows with the square of a list's length.
class TreeBuilder {
 public:
  TreeBuilder(Json& root, const ListReader& reader, const JsonLimits& bounds)
      : root_(root), reader_(reader), bounds_(bounds) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*length*/) { return open(Json::object()); }
  bool start_array(std::size_t /*length*/) { return open(Json::array()); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool end_object() {
    const std::size_t held_before = open_.back().held_before;
    open_.pop_back();
    if (!reader_.take || std::ssize(open_) != reader_.depth + 1 || open_.back().key != reader_.key ||
        !open_.back().value->is_array())
      return true;
    auto& list = open_.back().value->get_ref<Json::array_t&>();
    reader_.take(list.back());
    list.pop_back();
    held_ = held_before;
    return true;
  }
  template <typename Error>
  static bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const Error& error) {
    throw Error(error);
  }

 private:
  struct Container {
    Json* value;
    /// The nearest name that it stands under.
    std::string key;
    std::size_t held_before;
  };

  bool open(Json container) {
    const std::string name = open_.empty() || open_.back().value->is_object() ? key_ : open_.back().key;
    const std::size_t held_before = held_;
    open_.push_back({&place(std::move(container)), name, held_before});
    return true;
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  Json& place(Json value) {
    if (++held_ > bounds_.values_at_once || ++seen_ > bounds_.values) {
      throw InputError(fmt::format("it has more values than the limit of {}",
                                   held_ > bounds_.values_at_once ? bounds_.values_at_once : bounds_.values));
    }
    if (open_.empty()) return root_ = std::move(value);
    Json& parent = *open_.back().value;
    if (parent.size() == bounds_.list_length) {
      throw InputError(fmt::format(R"(its list "{}" is longer than the limit of {})",
                                   abbreviate(printable(open_.back().key), 100), bounds_.list_length));
    }
    return parent.is_object() ? (parent[key_] = std::move(value)) : parent.emplace_back(std::move(value));
  }

  Json& root_;
  const ListReader& reader_;
  const JsonLimits& bounds_;
  std::vector<Container> open_;
  std::string key_;
  std::size_t held_ = 0;
  std::size_t seen_ = 0;
};

void append_list(std::string& text, std::size_t length, const std::function<OrderedJson(std::size_t)>& item) {
  for (std::size_t i = 0; i < length; ++i)
    text.append(i == 0 ? "[\n    " : ",\n    ").append(dump_compact(item(i)));
  text += length == 0 ? "[]" : "\n  ]";
}

std::string open_document(const OrderedJson& document) {
  std::string text = "{";
  for (const auto& entry : document.items()) {
    const OrderedJson& value = entry.value();
    text += fmt::format("{}\n  {}: ", text.size() > 1 ? "," : "", dump_compact(entry.key()));
    if (value.is_array() && !value.empty() && value.front().is_object()) {
      append_list(text, value.size(), [&](std::size_t i) { return value[i]; });
    } else {
      text += dump_compact(value);
    }
  }
  return text;
}

}  // namespace

std::string take_strict_json(std::string_view& text, std::size_t spare_bytes, bool keeps_nan) {
  std::string strict;
  std::size_t copied = 0;
  std::size_t at = 0;
  std::size_t depth = 0;
  while (at < text.size()) {
    const char c = text[at];
    const bool may_be_non_finite = c == '-' || c == 'I' || c == 'N' || c == 'i' || c == 'n';
    if (const std::size_t length = may_be_non_finite ? non_finite_length(text.substr(at)) : 0; length > 0) {
      strict.append(text.substr(copied, at - copied))
          .append(keeps_nan && text.substr(at, length) == "NaN" ? R"("NaN")" : "null");
      copied = at += length;
      continue;
    }
    if (c == '-' || (c >= '0' && c <= '9')) {
      const std::string_view number = text.substr(at, number_length(text.substr(at)));
      at += number.size();
      if (!is_huge_integer(number)) continue;
      strict.append(text.substr(copied, at - copied)).append(".0");
      copied = at;
      continue;
    }
    at += c == '"' ? string_length(text.substr(at)) : 1;
    if ((c == '{' || c == '[') && ++depth > limits::nesting) {
      throw InputError(fmt::format("line {}: nested more than {} deep, which is the limit",
                                   std::ranges::count(text.substr(0, at), '\n') + 1, limits::nesting));
    }
    if ((c == '}' || c == ']') && depth-- <= 1) break;
  }
  strict.reserve(strict.size() + (at - copied) + spare_bytes);
  strict.append(text.substr(copied, at - copied));
  text.remove_prefix(at);
  return strict;
}

Json take_json(std::string_view& text, const ListReader& reader, const JsonLimits& bounds) {
  const std::string strict = take_strict_json(text);

  try {
    Json root;
    TreeBuilder builder(root, reader, bounds);
    Json::sax_parse(strict, &builder);
    return root;
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(std::string_view(strict).substr(0, error.byte - 1), '\n') + 1;
    if (error.byte > strict.size()) {
      throw InputError(fmt::format("line {}: the JSON is cut short; did its writer finish?", line));
    }
    const std::string_view what = error.what();
    throw InvalidJson(fmt::format("line {}: invalid JSON: {}", line,
                                  abbreviate(printable(what.substr(what.find(": ") + 2)), 200)),
                      static_cast<std::size_t>(line));
  } catch (const Json::out_of_range&) {
    throw InputError("a number in the JSON is too large");
  }
}

Json parse_json(std::string_view text, const ListReader& reader, const JsonLimits& bounds) {
  Json value = take_json(text, reader, bounds);
  if (!trim(text).empty()) throw InputError("invalid JSON: more text follows the value");
  return value;
}

std::string dump_compact(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

std::string dump_json(const OrderedJson& document) {
  return open_document(document) + "\n}\n";
}

std::string dump_json(const OrderedJson& document, const char* list, std::size_t length,
                      const std::function<OrderedJson(std::size_t)>& item) {
  std::string text = fmt::format("{},\n  \"{}\": ", open_document(document), list);
  append_list(text, length, item);
  text += "\n}\n";
  return text;
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_member(const Json& object, const char* key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

std::optional<double> number_member(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? parse_number(trim(value.get_ref<const std::string&>())) : std::nullopt;
}

OrderedJson number_or_null(std::optional<double> number) {
  return number ? OrderedJson(*number) : OrderedJson();
}

OrderedJson text_or_null(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

}  // namespace benchgate
