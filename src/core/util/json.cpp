#include "core/util/json.hpp"

#include <type_traits>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/util/error.hpp"
#include "core/util/json_parser.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Builds a tree, within the bounds, and without the objects that a ListReader takes.
template <typename Tree>
class TreeBuilder {
 public:
  TreeBuilder(Tree& root, const ListReader& reader, const JsonLimits& bounds)
      : root_(root), reader_(reader), bounds_(bounds) {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's own names
  bool Null() { return add(nullptr); }
  bool NotANumber() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool Int64(std::int64_t value) { return add(value); }
  bool Uint64(std::uint64_t value) { return add(value); }
  bool Double(double value) { return add(value); }
  bool String(const char* text, unsigned length, bool /*copy*/) {
    return add(std::string_view(text, length));
  }
  bool Key(const char* text, unsigned length, bool /*copy*/) {
    key_.assign(text, length);
    return true;
  }
  bool StartObject() { return open(Tree::object()); }
  bool StartArray() { return open(Tree::array()); }
  bool EndArray(unsigned /*size*/) {
    open_.pop_back();
    return true;
  }
  bool EndObject(unsigned /*size*/) {
    const std::size_t held_before = open_.back().held_before;
    open_.pop_back();
    if (!reader_.take || std::ssize(open_) != reader_.depth + 1 || open_.back().key != reader_.key ||
        !open_.back().value->is_array())
      return true;
    auto& list = open_.back().value->template get_ref<typename Tree::array_t&>();
    if constexpr (std::is_same_v<Tree, Json>) reader_.take(list.back());
    list.pop_back();
    held_ = held_before;
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  struct Container {
    Tree* value;
    /// The nearest name that it stands under.
    std::string key;
    std::size_t held_before;
  };

  bool open(Tree container) {
    const std::string name = open_.empty() || open_.back().value->is_object() ? key_ : open_.back().key;
    const std::size_t held_before = held_;
    open_.push_back({&place(std::move(container)), name, held_before});
    return true;
  }

  bool add(Tree value) {
    place(std::move(value));
    return true;
  }

  Tree& place(Tree value) {
    if (++held_ > bounds_.values_at_once || ++seen_ > bounds_.values) {
      throw InputError(fmt::format("it has more values than the limit of {}",
                                   held_ > bounds_.values_at_once ? bounds_.values_at_once : bounds_.values));
    }
    if (open_.empty()) return root_ = std::move(value);
    Tree& parent = *open_.back().value;
    if (parent.size() == bounds_.list_length) {
      throw InputError(fmt::format(R"(its list "{}" is longer than the limit of {})",
                                   abbreviate(printable(open_.back().key), 100), bounds_.list_length));
    }
    return parent.is_object() ? (parent[key_] = std::move(value)) : parent.emplace_back(std::move(value));
  }

  Tree& root_;
  const ListReader& reader_;
  const JsonLimits& bounds_;
  std::vector<Container> open_;
  std::string key_;
  std::size_t held_ = 0;
  std::size_t seen_ = 0;
};

template <typename Tree>
Tree parse_tree(std::string_view text, const ListReader& reader, const JsonLimits& bounds) {
  Tree root;
  TreeBuilder builder(root, reader, bounds);
  std::string_view rest = text;
  if (const auto fault = take_json(rest, builder)) throw InputError(fault->message_in(text));
  if (trim(rest).empty()) return root;
  throw InputError(
      JsonFault{.place = &trim(rest).front(), .cause = "more text follows the value"}.message_in(text));
}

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

Json parse_json(std::string_view text, const ListReader& reader, const JsonLimits& bounds) {
  return parse_tree<Json>(text, reader, bounds);
}

Json parse_json_or_null(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const InputError&) {
    return {};
  }
}

OrderedJson parse_ordered_json(std::string_view text) {
  return parse_tree<OrderedJson>(text, {}, {});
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
