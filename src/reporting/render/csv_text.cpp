#include "reporting/render/csv_text.hpp"

#include "core/util/text.hpp"

namespace benchgate {

std::string csv_text(std::string_view text) {
  std::string cell;
  // Where the list separator is a semicolon, a spreadsheet starts a new cell after one, quoted or not.
  bool at_start = true;
  for (const char c : text) {
    if (at_start && (c == '=' || c == '+' || c == '-' || c == '@')) cell += '\'';
    cell += c;
    at_start = c == ';' || c == '\t' || c == '\r' || c == '\n' || (at_start && (c == ' ' || c == '"'));
  }
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell
                                                               : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace benchgate
