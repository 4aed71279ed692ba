#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchgate {

/// A place in a JsonDocument. Asking for what is not there gives an absent view or an empty value, never an
/// error.
class JsonView {
 public:
  JsonView operator[](std::string_view key) const;
  /// The item at this place in a list.
  JsonView at(std::size_t index) const;

  bool exists() const { return value_ != nullptr; }
  bool is_null() const;
  bool is_true() const;
  bool is_number() const;
  bool is_list() const;
  bool is_object() const;

  /// Empty unless it is a string.
  std::string text() const;
  /// Whether it is this string.
  bool is(std::string_view expected) const;
  /// A number, or a string that spells one.
  std::optional<double> number() const;
  /// The numbers in a list.
  std::vector<double> numbers() const;
  std::vector<JsonView> items() const;
  std::vector<std::pair<std::string_view, JsonView>> members() const;
  /// As compact JSON.
  std::string dump() const;

 private:
  friend struct JsonViewAccess;

  /// The parser's own value, kept opaque because its header is heavy.
  const void* value_ = nullptr;
};

/// Parsed JSON in a compact form, for result files, which can be huge. NaN becomes the string "NaN", since
/// some tools mean another thing by null.
class JsonDocument {
 public:
  /// Moves one value out of `rest`, which is the end of `whole`. Throws InputError, with the line in `whole`.
  JsonDocument(std::string_view whole, std::string_view& rest);
  ~JsonDocument();

  JsonView root() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace benchgate
