#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/bisection.hpp"

namespace benchgate {

/// What is known of each commit on a line, oldest first. The first is fast, and the last slow.
using Speeds = std::vector<std::optional<Speed>>;

/// The first slow commit, and the last fast one before it.
Sides<std::size_t> narrowest_bounds(const Speeds& speeds);

/// The commit to measure next, if any can still narrow the bounds.
std::optional<std::size_t> next_probe(const Speeds& speeds);

std::vector<Suspect> suspects_in(const Report& report);

/// What a comparison with the good commit says. The probe's commit and subject are left empty.
Probe judge_probe(const Report& report, std::span<const Suspect> suspects);

}  // namespace benchgate
