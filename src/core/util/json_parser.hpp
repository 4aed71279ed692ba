#pragma once

// The one JSON parser. RapidJSON is heavy, so only the files that build a tree include this.

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

// Its stacks add to a null pointer before they first grow, which would stop a sanitized build.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/writer.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

/// Why a text is no JSON, and where.
struct JsonFault {
  enum class Kind { invalid, cut_short, too_large, too_deep };

  Kind kind = Kind::invalid;
  /// The first byte that does not fit, within the text that was parsed.
  const char* place = nullptr;
  std::string_view cause;

  /// From one. `whole` holds the text that was parsed.
  std::size_t line_in(std::string_view whole) const;
  std::string message_in(std::string_view whole) const;
};

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's own names

/// RapidJSON's input. A 0 stands in for NaN and infinity, since the library's own option for them refuses
/// printf's "nan" and "inf". And "" stands in for a plain string, since the library would copy it byte by
/// byte, which adds a tenth to the time of a comparison.
class JsonSource {
 public:
  using Ch = char;

  explicit JsonSource(std::string_view text)
      : begin_(text.data()), end_(begin_ + text.size()), at_(begin_), next_(text.empty() ? '\0' : *at_) {}

  char Peek() const { return next_; }
  [[gnu::always_inline]] char Take() {
    const char taken = next_;
    if (end_ - at_ > 1) [[likely]] {
      next_ = *++at_;
    } else {
      at_ = end_;
      next_ = '\0';
    }
    return taken;
  }
  std::size_t Tell() const { return static_cast<std::size_t>(at_ - begin_); }

  // Only parsing in place would call these.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

  /// The library calls this before each token.
  [[gnu::always_inline]] friend void SkipWhitespace(JsonSource& source) {
    while (source.next_ == ' ' || source.next_ == '\n' || source.next_ == '\t' || source.next_ == '\r')
      source.Take();
    if (source.next_ == '"' && source.plain_string_.empty()) source.replace_plain_string();
    if (const char c = source.next_; c == '-' || c == 'n' || c == 'N' || c == 'i' || c == 'I')
      source.replace_non_finite();
  }

  /// What the latest number stood in for, if anything. It says so once.
  std::optional<double> take_non_finite() { return std::exchange(non_finite_, std::nullopt); }

  /// The same for the latest string, which the library gave as `read`.
  std::string_view take_string(std::string_view read) {
    return read.empty() ? std::exchange(plain_string_, {}) : read;
  }

 private:
  void replace_plain_string();
  void replace_non_finite();

  const char* begin_;
  const char* end_;
  const char* at_;
  char next_;
  std::optional<double> non_finite_;
  std::string_view plain_string_;
};

/// Passes RapidJSON's events on to a builder, and does what the library leaves undone: it limits the nesting,
/// refuses invalid UTF-8, and rounds every number correctly.
template <typename Builder>
class JsonEvents : public rapidjson::BaseReaderHandler<> {
 public:
  JsonEvents(JsonSource& source, Builder& builder) : source_(source), builder_(builder) {}

  bool Null() { return builder_.Null(); }
  bool Bool(bool value) { return builder_.Bool(value); }
  bool String(const char* read, unsigned length, bool copy) {
    const std::string_view text = source_.take_string({read, length});
    return is_utf8({read, length}) &&
           builder_.String(text.empty() ? read : text.data(), unsigned(text.size()), copy);
  }
  bool Key(const char* read, unsigned length, bool copy) {
    const std::string_view text = source_.take_string({read, length});
    return is_utf8({read, length}) &&
           builder_.Key(text.empty() ? read : text.data(), unsigned(text.size()), copy);
  }
  bool StartObject() { return descend() && builder_.StartObject(); }
  bool StartArray() { return descend() && builder_.StartArray(); }
  bool EndObject(unsigned size) {
    --depth_;
    return builder_.EndObject(size);
  }
  bool EndArray(unsigned size) {
    --depth_;
    return builder_.EndArray(size);
  }

  bool RawNumber(const char* text, unsigned length, bool /*copy*/) {
    if (const auto word = source_.take_non_finite())
      return std::isnan(*word) ? builder_.NotANumber() : builder_.Null();
    const auto fills = [&](auto& number) {
      const auto [end, error] = std::from_chars(text, text + length, number);
      return error == std::errc{} && end == text + length;
    };
    if (std::uint64_t whole = 0; fills(whole)) return builder_.Uint64(whole);
    if (std::int64_t whole = 0; *text == '-' && fills(whole)) return builder_.Int64(whole);
    double value = 0;
    // Only strtod tells a number that is too small from one that is too large.
    if (!fills(value)) value = std::strtod(text, nullptr);
    return std::isfinite(value) ? builder_.Double(value) : refuse(JsonFault::Kind::too_large);
  }

  /// Why it stopped the parser, if it did.
  JsonFault::Kind refusal() const { return refusal_; }

 private:
  bool descend() { return ++depth_ <= limits::nesting || refuse(JsonFault::Kind::too_deep); }

  bool refuse(JsonFault::Kind kind) {
    refusal_ = kind;
    return false;
  }

  JsonSource& source_;
  Builder& builder_;
  std::size_t depth_ = 0;
  JsonFault::Kind refusal_ = JsonFault::Kind::invalid;
};

// NOLINTEND(readability-identifier-naming)

JsonFault fault_of(const rapidjson::ParseResult& result, JsonFault::Kind refusal, std::string_view text,
                   bool read_all);

/// Moves the first value out of `text`, unless it has a fault. The builder has the methods of a RapidJSON
/// handler, and NotANumber(). Infinity reaches it as null, and a whole number beyond 64 bits as a double.
template <typename Builder>
std::optional<JsonFault> take_json(std::string_view& text, Builder& builder) {
  JsonSource source(text);
  JsonEvents events(source, builder);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse < rapidjson::kParseStopWhenDoneFlag |
                                        rapidjson::kParseNumbersAsStringsFlag > (source, events);
  if (result.IsError()) return fault_of(result, events.refusal(), text, source.Tell() == text.size());
  text.remove_prefix(source.Tell());
  return std::nullopt;
}

}  // namespace benchgate
