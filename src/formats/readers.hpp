#pragma once

#include <optional>

#include "model/json.hpp"
#include "model/result.hpp"

// One reader for each format. They throw InputError; read_results() adds the file's name.

namespace benchgate {

ResultSet read_google_benchmark(const Json& document);

/// A list of objects with a name, a unit and a value. Without `better`, the units must show the direction.
ResultSet read_value_list(const Json& list, std::optional<Better> better);

ResultSet read_benchgate_results(const Json& document);

/// Expresses a time in nanoseconds, and leaves any other unit as it is.
void normalise_unit(Result& result);

}  // namespace benchgate
