#pragma once

#include <vector>

#include "adapters/formats/json_view.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/model/project.hpp"

namespace benchgate {

using Results = std::vector<Result>;

struct JsonReader {
  bool (*fits)(JsonView document);
  ResultSet (*read)(JsonView document, const ReadOptions& options);
  /// Other tools' documents can have this shape too, so theirs are tried first.
  bool is_loose = false;
};

/// Returns nothing if no line is in its format.
using TextReader = Results (*)(const Lines& lines, const ReadOptions& options);

/// How one tool's results are read. Readers throw InputError; read_results() adds the file's name, converts
/// times, and tells apart names that repeat.
struct ResultFormat {
  std::vector<JsonReader> json;
  /// The first that finds anything counts.
  std::vector<TextReader> text;
  /// The tools whose formats this one may write too.
  std::vector<Tool> borrows;
};

#define BENCHGATE_DECLARE_FORMAT(id, name, title) ResultFormat id##_format();
BENCHGATE_TOOLS(BENCHGATE_DECLARE_FORMAT)
#undef BENCHGATE_DECLARE_FORMAT

}  // namespace benchgate
