#include "core/config/toml_table.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::table* table = nullptr;
  std::string file;

  std::shared_ptr<const Node> child(const toml::table* inner) const {
    return std::make_shared<Node>(Node{document, inner, file});
  }
};

namespace {

/// Reads a string that has a syntax of its own. A bare number is the usual slip, so it gets `example`.
template <typename Parser>
auto parse_quantity(const TomlTable& table, const toml::node* node, std::string_view key,
                    std::string_view example, Parser parser) -> std::optional<decltype(parser(""))> {
  if (node == nullptr) return std::nullopt;
  if (!node->is_string())
    table.fail(key, fmt::format(R"({0} must be a string, as in {0} = "{1}")", key, example));
  try {
    return parser(node->as_string()->get());
  } catch (const InputError& error) {
    table.fail(key, fmt::format("{}: {}", key, error.what()));
  }
}

}  // namespace

TomlTable TomlTable::parse(std::string_view text, const std::string& file) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(file + ":1: this file is UTF-16, but TOML must be saved as UTF-8");
  }
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return TomlTable(std::make_shared<Node>(Node{document, document.get(), file}));
  } catch (const toml::parse_error& error) {
    const auto lines = split(text, '\n');
    const std::size_t line = error.source().begin.line;
    const std::string culprit = line > 0 && line <= lines.size() ? lines[line - 1] : "";
    const auto equals = culprit.find('=');
    const bool unquoted =
        equals != std::string::npos && culprit.find_first_of("\"'", equals) == std::string::npos;
    throw InputError(fmt::format("{}:{}: {}{}", file, line, printable(error.description()),
                                 unquoted ? "; text needs straight quotes around it" : ""));
  }
}

void TomlTable::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : *node_->table) {
    if (std::ranges::find(keys, key.str()) == keys.end())
      fail(key.str(), unknown_choice("key", key.str(), keys));
  }
}

std::string TomlTable::place_of(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  const auto line = (value != nullptr ? value : node_->table)->source().begin.line;
  return fmt::format("{}:{}", node_->file, std::max<std::size_t>(line, 1));
}

void TomlTable::fail(std::string_view key, std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place_of(key), message));
}

void TomlTable::fail_choice(std::string_view key, std::string_view word,
                            std::span<const std::string_view> choices) const {
  fail(key, unknown_choice(fmt::format("{} value", key), word, choices));
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  const auto value =
      parse_quantity(*this, node_->table->get(key), key, "...", [](const std::string& s) { return s; });
  if (value && value->find('\0') != std::string::npos)
    fail(key, fmt::format("{} holds a NUL character", key));
  return value;
}

std::string TomlTable::required_text(std::string_view key, std::string_view example) const {
  const auto value = text(key);
  if (!value || trim(*value).empty())
    fail(key, fmt::format(R"({0} is required, as in {0} = "{1}")", key, example));
  return *value;
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_boolean()) fail(key, fmt::format("{} must be true or false, without quotes", key));
  return value->as_boolean()->get();
}

std::optional<int> TomlTable::integer(std::string_view key, int least, int most) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return std::nullopt;
  const auto number = value->value_exact<std::int64_t>();
  if (!number || *number < least || *number > most) {
    fail(key, fmt::format("{} must be a whole number from {} to {}, without quotes", key, least, most));
  }
  return static_cast<int>(*number);
}

std::optional<double> TomlTable::percentage(std::string_view key) const {
  return parse_quantity(*this, node_->table->get(key), key, "5%", parse_percentage);
}

std::optional<Seconds> TomlTable::duration(std::string_view key) const {
  return parse_quantity(*this, node_->table->get(key), key, "10m", parse_duration);
}

std::optional<std::vector<std::string>> TomlTable::texts(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return std::nullopt;
  const toml::array* list = value->as_array();
  if (list == nullptr || (!list->empty() && !list->is_homogeneous(toml::node_type::string))) {
    fail(key, fmt::format(R"({0} must be a list of strings, as in {0} = ["{1}"])", key,
                          printable(value->value_or<std::string>("..."))));
  }
  std::vector<std::string> items;
  for (const toml::node& item : *list) items.push_back(item.as_string()->get());
  return items;
}

std::optional<std::vector<int>> TomlTable::indices(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return std::nullopt;
  const auto refuse = [&] {
    fail(key, fmt::format("{0} must be a list of numbers, as in {0} = [0, 1]", key));
  };
  if (!value->is_array()) refuse();
  std::vector<int> items;
  for (const toml::node& item : *value->as_array()) {
    const auto index = item.is_integer() ? item.value<int>() : std::nullopt;
    if (!index || *index < 0) refuse();
    items.push_back(*index);
  }
  return items;
}

std::map<std::string, std::string> TomlTable::text_table(std::string_view key) const {
  std::map<std::string, std::string> entries;
  if (const auto inner = table(key)) {
    for (const auto& [name, value] : *inner->node_->table)
      entries[std::string(name.str())] = *inner->text(name.str());
  }
  return entries;
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_table())
    fail(key, fmt::format(R"({0} must be a table: [{0}], or {0} = {{ key = "value" }})", key));
  return TomlTable(node_->child(value->as_table()));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr || (value->is_array() && value->as_array()->empty())) return {};
  if (!value->is_array_of_tables())
    fail(key, fmt::format("{0} must be written [[{0}]], with two brackets", key));
  std::vector<TomlTable> items;
  for (const toml::node& item : *value->as_array()) items.push_back(TomlTable(node_->child(item.as_table())));
  return items;
}

}  // namespace benchgate
