#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/result.hpp"

// A name shows no more than it takes to tell a benchmark from its neighbours. Its other forms become aliases,
// by which it is found when the neighbours change.

namespace benchgate {

/// Gives each of the result's names a second form that ends in `qualifier`, and shows that form if asked to.
void add_qualifier(Result& result, const std::string& qualifier, bool is_shown);

void add_alias(Result& result, std::string alias);

/// From the second of the benchmarks that share a name, the name ends in " #2" and so on.
void set_ordinal(Result& result, int ordinal);

/// For a harness that reports each benchmark once and in a fixed order, so that the order tells them apart.
void number_namesakes(std::span<Result> results);

/// For a format that cannot tell a second benchmark from a repetition. Throws InputError, which names them.
void refuse_namesakes(std::span<const Result> results, std::string_view remedy);

/// Names that stand in several scopes show theirs.
void add_scopes(std::span<Result> results);

/// `parameters` has the same settings for each result. Results that share a name show those that differ among
/// them: any of the first `certain`, and as few of the rest as it takes.
void add_parameters(std::span<Result> results, std::span<const Axes> parameters, std::size_t certain);

/// The name with "/axis=value" for each axis.
std::string with_axes(std::string name, const Axes& axes);

}  // namespace benchgate
