#pragma once

#include "reporting/publish/acceptance.hpp"

namespace benchgate {

/// A CI job has no database, so its comment remembers what a label covers, in a line that does not show.
struct LabelMemory {
  /// What the comment reports.
  Findings reported;
  /// What the label covers, once a job has seen it.
  std::optional<Findings> accepted;
  /// The forge's event in which that label was added. Zero if the forge did not tell.
  std::int64_t labelling = 0;

  /// For a pull request that has the label, which it last got in the event `latest`. A label that is new
  /// covers what the comment reports, since no job has changed the comment without seeing the label.
  void notice_label(std::int64_t latest);

  std::string to_line() const;
  /// From a whole comment, in which the line follows the marker.
  static std::optional<LabelMemory> from_comment(const std::string& comment);
};

}  // namespace benchgate
