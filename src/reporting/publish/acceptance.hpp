#pragma once

#include <map>
#include <optional>

#include "core/model/report.hpp"

// The one rule for what a label, a comment's command or the API accepts.

namespace benchgate {

/// What fails a report: how many times worse each such benchmark got, by a digest of its name. A previous
/// side that is broken is in here too.
struct Findings {
  std::map<std::string, double> sizes;

  void add(const Row& row);
  void add(const Report& report);
  /// A row may be worse than it was by the margin of `is_about_as_large`.
  bool covers(const Row& row) const;
  bool covers(const Report& report) const;

  /// One line of at most `most_text_bytes`, in characters that are safe in a comment.
  std::string to_text() const;
  static Findings from_text(std::string_view text);
  static constexpr std::size_t most_text_bytes = 24'000;
};

/// An acceptance, and what had been reported when it was given.
struct Grant {
  std::string by;
  std::string reason;
  /// Empty if no earlier report can be found.
  std::optional<Findings> reported;
};

/// Whether it fails, although its current side works.
bool can_be_accepted(const Report& report);

/// Lets the report pass if the grant covers all that fails it. Returns whether it did.
bool apply_grant(Report& report, const Grant& grant);

}  // namespace benchgate
