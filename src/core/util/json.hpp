#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "core/util/error.hpp"

namespace benchgate {

/// For reading: look-ups stay quick in huge objects.
using Json = nlohmann::json;
/// For writing: keys keep the order that helps a reader.
using OrderedJson = nlohmann::ordered_json;

/// Takes the objects of one long list as they are parsed, so that they never all take memory.
struct ListReader {
  std::string key;
  /// One for a member of the outermost object.
  int depth = 0;
  std::function<void(const Json&)> take;
};

/// What keeps a hostile document from taking much time or memory.
struct JsonLimits {
  /// Of any list or object, except a ListReader's list.
  std::size_t list_length = SIZE_MAX;
  std::size_t values_at_once = SIZE_MAX;
  /// With those that a ListReader has taken.
  std::size_t values = SIZE_MAX;
};

/// The text's one value. NaN and Infinity, which benchmark tools write, become null. Throws InputError, with
/// the line.
Json parse_json(std::string_view text, const ListReader& reader = {}, const JsonLimits& bounds = {});

Json parse_json_or_null(std::string_view text);

/// For JSON that is written out again.
OrderedJson parse_ordered_json(std::string_view text);

/// A line for each member, and for each object of a list, so that the output suits grep and diff.
std::string dump_json(const OrderedJson& document);

/// The same, ending in a long list whose items are made one at a time, so that they never all take memory.
std::string dump_json(const OrderedJson& document, const char* list, std::size_t length,
                      const std::function<OrderedJson(std::size_t)>& item);

/// With no spaces, and with invalid UTF-8 replaced.
std::string dump_compact(const OrderedJson& value);

/// The member, or null if it is absent or `object` is not an object.
const Json& member(const Json& object, const char* key);

/// The member if it is a string, else empty.
std::string text_member(const Json& object, const char* key);

/// The member if it is a finite number, or a string that spells one.
std::optional<double> number_member(const Json& object, const char* key);

OrderedJson number_or_null(std::optional<double> number);
OrderedJson text_or_null(const std::string& text);

}  // namespace benchgate
