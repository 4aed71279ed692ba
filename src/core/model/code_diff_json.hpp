#pragma once

#include "core/model/code_diff.hpp"
#include "core/util/json.hpp"

// benchgate.code/1, described by schemas/code.schema.json. A report holds a list of these.

namespace benchgate {

OrderedJson code_diff_fields(const CodeDiff& diff);
CodeDiff read_code_diff(const Json& object);

}  // namespace benchgate
