#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/model/report.hpp"

// What a report says, as plain text, whichever format shows it.

namespace benchgate {

std::string revision_name(const Revision& revision);

/// The testbed, the evidence and the threshold, in a few words each.
std::vector<std::string> context_phrases(const Report& report);

/// The counts, and the geometric mean.
std::string summary_sentence(const Report& report);

/// The kinds of evidence behind the rows that have a ratio.
std::set<Basis> bases_of(const Report& report);

/// What each kind of evidence in the report is, and how far it can be trusted.
std::vector<std::string> evidence_sentences(const Report& report);

/// An inconclusive row that can hide no large slowdown, and so is only a footnote.
bool is_calmly_undecided(const Row& row);

/// "5 too noisy to decide (none beyond ±6%)", for those rows. Empty if there are none.
std::string undecided_phrase(const Report& report);

/// Why a report with such a verdict passes. Empty unless it was accepted.
std::string acceptance_sentence(const Report& report);

std::string problem_title(const Problem& problem);

/// What leads up to the command that bisects.
inline constexpr const char* bisect_advice =
    "Several commits lie between the two. To find the one that did it:";

/// The `[[rename]]` tables to paste into benchgate.toml.
std::string rename_advice(const Report& report);

/// Whether the row belongs at the top of a report.
bool needs_attention(const Row& row);
/// The same, unless a sweep's summary says all that there is to say of it.
bool needs_own_line(const Row& row, const std::set<const Row*>& summarised);

}  // namespace benchgate
