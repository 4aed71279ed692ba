#include "core/model/regression.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/model/report_json.hpp"

namespace benchgate {

const Row& Regression::largest() const {
  return std::ranges::max_element(rows, {}, [](const RegressedRow& one) { return one.row.worsening(); })->row;
}

Regression Regression::split_off(const std::vector<bool>& taken) {
  std::vector<RegressedRow> all = std::exchange(rows, {});
  Regression part = *this;
  part.id = 0;
  for (std::size_t i = 0; i < all.size(); ++i) (taken[i] ? part.rows : rows).push_back(std::move(all[i]));
  return part;
}

OrderedJson regressed_rows_fields(const std::vector<RegressedRow>& rows) {
  OrderedJson list = OrderedJson::array();
  for (const auto& [row, fixed_by, later_name] : rows) {
    OrderedJson& fields = list.emplace_back(row_fields(row));
    fields.erase("samples");
    fields["fixed_by"] = text_or_null(fixed_by);
    if (!later_name.empty()) fields["later_name"] = later_name;
  }
  return list;
}

std::vector<RegressedRow> read_regressed_rows(const std::string& text) {
  std::vector<RegressedRow> rows;
  for (const Json& fields : parse_json(text))
    rows.push_back({read_row(fields), text_member(fields, "fixed_by"), text_member(fields, "later_name")});
  return rows;
}

}  // namespace benchgate
