#include "measure/machine_code/line_diff.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "measure/machine_code/dump_text.hpp"

namespace benchgate::machine_code {
namespace {

using LineIds = std::span<const std::size_t>;

/// Myers' search for the shortest edit. Row d holds, for each count of insertions among d edits, how far
/// into the previous text such a path can get. The dtl library is slower on a kernel that was reordered
/// throughout, takes about 100 MB for it, and is not in conda-forge, which the portable build uses.
class EditSearch {
 public:
  EditSearch(LineIds previous, LineIds current) : previous_(previous), current_(current) {}

  /// A ' ', '-' or '+' for each step, to the ends of the texts or as far as the most edits lead.
  std::string steps() {
    constexpr std::size_t most_edits = 1024;
    std::size_t best = 0;
    for (std::size_t edits = 0; edits <= most_edits; ++edits) {
      rows_.emplace_back(edits + 1);
      std::size_t best_progress = 0;
      for (std::size_t insertions = 0; insertions <= edits; ++insertions) {
        std::size_t x = start_of(edits, insertions).first;
        std::size_t y = x + 2 * insertions - edits;
        if (x > previous_.size() || y > current_.size()) {
          rows_.back()[insertions] = unreachable;
          continue;
        }
        for (; x < previous_.size() && y < current_.size() && previous_[x] == current_[y]; ++y) ++x;
        rows_.back()[insertions] = x;
        if (x == previous_.size() && y == current_.size()) return trace_back(insertions);
        if (x + y > best_progress) std::tie(best_progress, best) = std::pair(x + y, insertions);
      }
    }
    return trace_back(best);
  }

 private:
  static constexpr std::size_t unreachable = SIZE_MAX;

  /// Where the path stands just after its last edit, and which edit that was.
  std::pair<std::size_t, char> start_of(std::size_t edits, std::size_t insertions) const {
    if (edits == 0) return {0, ' '};
    const std::vector<std::size_t>& before = rows_[edits - 1];
    const bool may_delete = insertions < edits && before[insertions] < previous_.size();
    const bool may_insert = insertions > 0 && before[insertions - 1] != unreachable &&
                            before[insertions - 1] + 2 * insertions - edits <= current_.size();
    if (may_delete && (!may_insert || before[insertions] >= before[insertions - 1]))
      return {before[insertions] + 1, '-'};
    return {may_insert ? before[insertions - 1] : unreachable, '+'};
  }

  std::string trace_back(std::size_t insertions) const {
    std::string steps;
    for (std::size_t edits = rows_.size(); edits-- > 0;) {
      const auto [start, edit] = start_of(edits, insertions);
      steps.append(rows_[edits][insertions] - start, ' ');
      if (edits > 0) steps += edit;
      if (edit == '+') --insertions;
    }
    std::ranges::reverse(steps);
    return steps;
  }

  LineIds previous_;
  LineIds current_;
  std::vector<std::vector<std::size_t>> rows_;
};

/// How many lines the steps take from the side that `other_sides_edit` does not touch.
std::size_t lines_taken(std::string_view steps, char other_sides_edit) {
  return steps.size() - static_cast<std::size_t>(std::ranges::count(steps, other_sides_edit));
}

std::string edit_steps(const std::vector<std::string_view>& previous,
                       const std::vector<std::string_view>& current) {
  std::unordered_map<std::string_view, std::size_t> ids;
  const auto numbered = [&](const std::vector<std::string_view>& lines) {
    std::vector<std::size_t> numbers(lines.size());
    std::ranges::transform(lines, numbers.begin(),
                           [&](auto line) { return ids.try_emplace(line, ids.size()).first->second; });
    return numbers;
  };
  const std::vector<std::size_t> previous_ids = numbered(previous);
  const std::vector<std::size_t> current_ids = numbered(current);
  std::string steps;
  for (LineIds before = previous_ids, later = current_ids; !before.empty() || !later.empty();) {
    const std::string more = EditSearch(before, later).steps();
    before = before.subspan(lines_taken(more, '+'));
    later = later.subspan(lines_taken(more, '-'));
    steps += more;
  }
  // Within a run of edits, the old lines come first.
  for (auto run = steps.begin();
       (run = std::find_if(run, steps.end(), [](char c) { return c != ' '; })) != steps.end();) {
    const auto end = std::find(run, steps.end(), ' ');
    std::sort(std::exchange(run, end), end, std::greater{});
  }
  return steps;
}

}  // namespace

std::string unified_diff(std::string_view previous, std::string_view current) {
  constexpr std::size_t context = 3;
  const auto old_lines = lines_of(previous);
  const auto new_lines = lines_of(current);
  const std::string steps = edit_steps(old_lines, new_lines);
  const std::string gap_between_hunks(2 * context + 1, ' ');
  std::string text;
  std::size_t old_line = 0;
  std::size_t new_line = 0;
  for (std::size_t done = 0, edit = 0; (edit = steps.find_first_not_of(' ', done)) != std::string::npos;) {
    const std::size_t first = edit - std::min(context, edit);
    const std::size_t last_edit = steps.find_last_not_of(' ', steps.find(gap_between_hunks, edit));
    const std::string_view hunk = std::string_view(steps).substr(first, last_edit + 1 + context - first);
    old_line += first - done;
    new_line += first - done;
    text += fmt::format("@@ -{},{} +{},{} @@\n", old_line + 1, lines_taken(hunk, '+'), new_line + 1,
                        lines_taken(hunk, '-'));
    for (const char step : hunk) {
      ((text += step) += step == '+' ? new_lines[new_line] : old_lines[old_line]) += '\n';
      if (step != '+') ++old_line;
      if (step != '-') ++new_line;
    }
    done = first + hunk.size();
  }
  return text;
}

}  // namespace benchgate::machine_code
