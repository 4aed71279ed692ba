#include "reporting/store/columns.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"

namespace benchgate::store {

std::string libraries_column(const Libraries& libraries) {
  return libraries.empty() ? "" : dump_compact(libraries);
}

Testbed read_testbed_columns(Query& row, int first, std::string name) {
  const std::string libraries = row.text(first + 3);
  return {std::move(name), row.text(first), row.text(first + 1), row.text(first + 2),
          libraries.empty() ? Libraries{} : read_libraries(parse_json(libraries))};
}

}  // namespace benchgate::store
