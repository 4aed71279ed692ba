#include "reporting/render/why_wording.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/kernel_names.hpp"

namespace benchgate {
namespace {

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = char(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string in_backticks(const std::string& name) {
  return '`' + replace_all(name, "`", "'") + '`';
}

std::string short_name_of(const std::string& kernel) {
  return short_kernel_names({kernel}).at(kernel);
}

/// Empty if the two read the same.
template <typename Format>
std::string moved(std::string_view what, const Activity& activity, const Format& format) {
  const std::string before = format(activity.usage.previous);
  const std::string after = format(activity.usage.current);
  return before == after ? "" : fmt::format("{} {} → {}", what, before, after);
}

std::string count_text(const Usage& usage) {
  return format_number(usage.count);
}

const KernelChange* code_of(const Activity& kernel, std::span<const CodeDiff> code,
                            const std::string& suite) {
  for (const CodeDiff& diff : code) {
    if (!diff.covers(suite)) continue;
    // Changed kernels come first, so one that is found to be the same is so in every version.
    const auto found = std::ranges::find(diff.kernels, kernel.name, &KernelChange::name);
    if (found != diff.kernels.end()) return &*found;
  }
  return nullptr;
}

std::vector<std::string> kernel_changes(const Activity& kernel, const KernelChange* code) {
  std::vector<std::string> phrases = launch_changes(kernel);
  if (!kernel.previous_name.empty()) {
    const std::string before = short_name_of(kernel.previous_name);
    phrases.insert(phrases.begin(), before == short_name_of(kernel.name)
                                        ? "its arguments changed"
                                        : "it replaces " + in_backticks(before));
  }
  if (code == nullptr || !code->resources.previous || !code->resources.current) return phrases;
  const auto& [before, after] = code->resources;
  if (code->status != KernelStatus::changed) {
    phrases.emplace_back(phrases.empty() ? "its launch and its machine code are the same"
                                         : "with the same machine code");
  } else if (before->spill_bytes && after->spill_bytes && before->spill_bytes != after->spill_bytes) {
    phrases.push_back(fmt::format("spills {} → {} B", *before->spill_bytes, *after->spill_bytes));
  } else if (phrases.empty()) {
    phrases.emplace_back("its machine code changed");
  }
  return phrases;
}

std::string subject_of(const Activity& activity) {
  if (activity.kind == ActivityKind::copy) return "Copying from " + activity.name;
  return activity.kind == ActivityKind::memset ? "Setting memory" : in_backticks(activity.short_name);
}

std::string culprit_sentence(const Explanation& explanation, const Row& row) {
  const Activity& culprit = *explanation.culprit();
  const std::string subject = subject_of(culprit);
  if (explanation.share) {
    // The trace and the rounds are different runs, so a share can come out above the whole.
    const std::string part =
        *explanation.share > 0.995 ? "all" : fmt::format("{:.0f}%", 100 * *explanation.share);
    return fmt::format("{} accounts for {} of the {} time.", subject, part,
                       row.verdict == Verdict::regressed ? "extra" : "saved");
  }
  if (culprit.added_count() == 0) {
    return fmt::format("{} took {}, and {} before.", subject, format_time(culprit.usage.current.nanoseconds),
                       format_time(culprit.usage.previous.nanoseconds));
  }
  constexpr std::array nouns{"launches", "copies", "memsets", "synchronisations", "allocations"};
  return fmt::format("There are {} {}.", culprit.added_count() > 0 ? "more" : "fewer",
                     nouns[std::size_t(culprit.kind)]);
}

std::string detail_sentence(const Explanation& explanation, const Row& row, std::span<const CodeDiff> code) {
  const Activity& culprit = *explanation.culprit();
  std::vector<std::string> phrases;
  if (culprit.kind == ActivityKind::kernel) {
    phrases = kernel_changes(
        culprit, explanation.cause == Cause::kernel ? code_of(culprit, code, row.id.suite) : nullptr);
    phrases.insert(
        phrases.begin(),
        moved(explanation.share ? "launches" : "launches of " + subject_of(culprit), culprit, count_text));
  } else if (runs_on_gpu(culprit.kind)) {
    const std::string what = culprit.kind == ActivityKind::memset ? "memsets"
                             : explanation.share                  ? "copies"
                                                                  : "copies from " + culprit.name;
    phrases = {moved(what, culprit, count_text),
               moved("size", culprit, [](const Usage& usage) { return format_bytes(usage.bytes); })};
  } else {
    phrases = {moved("calls of " + subject_of(culprit), culprit, count_text)};
  }
  std::erase(phrases, "");
  return phrases.empty() ? "" : capitalised(fmt::format("{}.", fmt::join(phrases, ", ")));
}

std::string overlap_sentence(const Explanation& explanation) {
  if (!explanation.overlap) return {};
  const auto [before, after] = *explanation.overlap;
  const auto time = [](double nanoseconds) { return nanoseconds > 0 ? format_time(nanoseconds) : "none"; };
  return fmt::format("{}: the work that runs beside other work went from {} to {}.",
                     after < before ? "An overlap was lost" : "More of the work overlaps", time(before),
                     time(after));
}

std::string counter_sentence(const std::vector<HardwareCounter>& counters) {
  std::vector<std::string> phrases;
  for (const auto& [name, unit, value] : counters) {
    const auto text = [&unit = unit](double figure) {
      return unit == "B"    ? format_bytes(figure)
             : unit.empty() ? format_large_count(figure)
                            : fmt::format("{:.0f}{}", figure, unit);
    };
    phrases.push_back(fmt::format("{} {} → {}", name, text(value.previous), text(value.current)));
  }
  return phrases.empty() ? "" : fmt::format("{}.", fmt::join(phrases, ". "));
}

/// Rows whose kernels differ only in their template arguments have one cause.
std::string cause_key(const Row& row) {
  const Explanation& explanation = *row.explanation;
  const Activity* culprit = explanation.culprit();
  if (culprit == nullptr)
    return (explanation.cause == Cause::host ? std::string(name_of(row.verdict)) : "") + explanation.text;
  return fmt::format("{} {} {}", name_of(row.verdict), name_of(explanation.cause),
                     short_name_of(culprit->name));
}

}  // namespace

void add_short_names(std::span<Activity> activities) {
  std::set<std::string> kernels;
  for (const Activity& activity : activities) {
    if (activity.kind == ActivityKind::kernel) kernels.insert(activity.name);
  }
  const auto names = short_kernel_names(kernels);
  for (Activity& activity : activities)
    activity.short_name = activity.kind == ActivityKind::kernel ? names.at(activity.name) : activity.name;
}

std::vector<std::string> launch_changes(const Activity& kernel) {
  if (!kernel.usage.previous.launch || !kernel.usage.current.launch) return {};
  std::vector<std::string> phrases{
      moved("grid", kernel, [](const Usage& usage) { return format_extent(usage.launch->grid); }),
      moved("block", kernel, [](const Usage& usage) { return format_extent(usage.launch->block); }),
      moved("registers", kernel, [](const Usage& usage) { return std::to_string(usage.launch->registers); }),
      moved("shared memory", kernel,
            [](const Usage& usage) { return format_bytes(usage.launch->shared_bytes); }),
      moved("local memory", kernel,
            [](const Usage& usage) { return format_bytes(usage.launch->local_bytes); })};
  std::erase(phrases, "");
  return phrases;
}

void word_explanation(Explanation& explanation, const Row& row, std::span<const CodeDiff> code) {
  add_short_names(explanation.activities);
  std::string& text = explanation.text;
  if (explanation.cause == Cause::not_traced) {
    text = "Not traced: " + text + '.';
  } else if (explanation.cause == Cause::unexplained) {
    text = "The trace does not account for the change: " + text + '.';
  } else if (explanation.cause == Cause::host && row.is_refused_gain()) {
    text = "The GPU does the same work as before, and takes as long for it.";
  } else if (explanation.cause == Cause::host) {
    text = fmt::format("The GPU's work is the same, so the time was {} on the host.",
                       row.verdict == Verdict::regressed ? "lost" : "saved");
  } else if (explanation.cause == Cause::overlap) {
    text = overlap_sentence(explanation);
  } else {
    std::vector sentences{culprit_sentence(explanation, row), detail_sentence(explanation, row, code),
                          overlap_sentence(explanation), counter_sentence(explanation.counters)};
    std::erase(sentences, "");
    text = fmt::to_string(fmt::join(sentences, " "));
  }
}

WhySection why_section(const Report& report, Prose prose) {
  constexpr std::size_t most_paragraphs = 6;
  std::map<std::string, std::vector<const Row*>> by_cause;
  for (const Row& row : report.rows) {
    // The whole program's rows name the kernel that is to blame.
    if (row.explanation && !row.is_detail) by_cause[cause_key(row)].push_back(&row);
  }
  const auto rank = [](const Row* row) {
    return std::tuple(row->explanation->cause > Cause::host, row->verdict, row->explanation->counters.empty(),
                      -std::abs(std::log(row->worsening().value_or(1))));
  };
  std::vector<std::pair<const Row*, std::size_t>> groups;
  groups.reserve(by_cause.size());
  for (const auto& [key, rows] : by_cause) groups.emplace_back(std::ranges::min(rows, {}, rank), rows.size());
  std::ranges::stable_sort(groups, {}, [&](const auto& group) { return rank(group.first); });

  std::vector<WhyParagraph> paragraphs;
  const bool with_suite = !groups.empty() && spans_suites(report.rows);
  for (const auto& [row, count] : groups) {
    if (paragraphs.size() == most_paragraphs)
      return {paragraphs, fmt::format("The report's JSON has {}.",
                                      counted(groups.size() - most_paragraphs, "more cause"))};
    const std::string name = shown_name(abbreviate(printable(display_name(row->id, with_suite)), 200), prose);
    paragraphs.push_back({count > 1           ? fmt::format("{} and {} more", name, count - 1)
                          : groups.size() > 1 ? name
                                              : "",
                          shown_text_with_names(abbreviate(printable(row->explanation->text), 1000), prose),
                          abbreviate(printable(row->explanation->profile_command), 1000), row->id,
                          count - 1});
  }
  return {paragraphs};
}

}  // namespace benchgate
