#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/util/enum_names.hpp"
#include "core/util/units.hpp"

namespace benchgate {

/// A table of a configuration file. Every complaint is an InputError with the file, the line and the fix.
/// A getter returns nothing when its key is absent.
class TomlTable {
 public:
  static TomlTable parse(std::string_view text, const std::string& file);

  void allow_keys(std::initializer_list<std::string_view> keys) const;

  /// `key` may be absent; the table's own line is given then.
  [[noreturn]] void fail(std::string_view key, std::string_view message) const;
  std::string place_of(std::string_view key) const;

  std::optional<std::string> text(std::string_view key) const;
  std::string required_text(std::string_view key, std::string_view example) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<int> integer(std::string_view key, int least, int most) const;
  std::optional<double> percentage(std::string_view key) const;
  std::optional<Seconds> duration(std::string_view key) const;
  std::optional<std::vector<std::string>> texts(std::string_view key) const;
  std::optional<std::vector<int>> indices(std::string_view key) const;
  std::map<std::string, std::string> text_table(std::string_view key) const;
  std::optional<TomlTable> table(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;

  /// `word` is the value of `key`, or one of its values.
  template <typename Enum>
  Enum choice_of(std::string_view key, std::string_view word) const {
    const auto value = enum_named<Enum>(word);
    if (!value) fail_choice(key, word, names_of(Enum{}));
    return *value;
  }

  template <typename Enum>
  std::optional<Enum> choice(std::string_view key) const {
    const auto word = text(key);
    return word ? std::optional(choice_of<Enum>(key, *word)) : std::nullopt;
  }

 private:
  struct Node;

  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  [[noreturn]] void fail_choice(std::string_view key, std::string_view word,
                                std::span<const std::string_view> choices) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace benchgate
