#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include "core/util/enum_names.hpp"
#include "reporting/store/database.hpp"

// For this folder's source files only: no SQL leaves it.

namespace benchgate::store {

/// A prepared statement. Parameters are bound in order; enums go by their names, and empty optionals as null.
class Query {
 public:
  template <typename... Parameters>
  Query(const Database& database, const std::string& sql, const Parameters&... parameters)
      : statement_(database.sqlite(), sql) {
    with(parameters...);
  }

  /// Starts again with other parameters.
  template <typename... Parameters>
  Query& with(const Parameters&... parameters) {
    statement_.reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, parameters), ...);
    return *this;
  }

  /// Returns how many rows changed.
  int execute() { return statement_.exec(); }

  bool next() { return statement_.executeStep(); }

  /// `read` turns the current row into a value.
  template <typename Read>
  auto all(Read read) {
    std::vector<std::invoke_result_t<Read, Query&>> values;
    while (next()) values.push_back(read(*this));
    return values;
  }

  template <typename Read>
  auto first(Read read) {
    auto values = all(read);
    return values.empty() ? std::nullopt : std::optional(std::move(values.front()));
  }

  std::optional<Id> first_id() {
    return first([](Query& row) { return row.integer(0); });
  }

  std::int64_t integer(int column) { return statement_.getColumn(column).getInt64(); }
  double real(int column) { return statement_.getColumn(column).getDouble(); }
  std::string text(int column) { return statement_.getColumn(column).getString(); }
  bool is_null(int column) { return statement_.getColumn(column).isNull(); }

  template <typename Enum>
  Enum word(int column) {
    return enum_named<Enum>(text(column)).value();
  }

 private:
  template <typename T>
  void bind(int index, const std::optional<T>& value) {
    value ? bind(index, *value) : statement_.bind(index);
  }

  template <typename T>
  void bind(int index, const T& value) {
    if constexpr (std::is_enum_v<T>) {
      statement_.bind(index, std::string(name_of(value)));
    } else if constexpr (std::is_integral_v<T>) {
      statement_.bind(index, static_cast<std::int64_t>(value));
    } else {
      statement_.bind(index, value);
    }
  }

  SQLite::Statement statement_;
};

}  // namespace benchgate::store
