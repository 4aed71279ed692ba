#include "reporting/render/code_wording.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/model/explanation.hpp"
#include "core/util/text.hpp"
#include "reporting/render/kernel_names.hpp"

namespace benchgate {
namespace {

/// The diffs of a report as one. A library that several suites load is in each of theirs.
struct CodeOverview {
  explicit CodeOverview(std::span<const CodeDiff> diffs) {
    std::set<std::tuple<std::string_view, std::string_view, KernelStatus>> earlier;
    for (const CodeDiff& diff : diffs) {
      const std::size_t first = kernels.size();
      for (std::size_t i = 0; i < diff.counts.size(); ++i) sum.counts[i] += diff.counts[i];
      for (const KernelChange& kernel : diff.kernels) {
        if (!earlier.contains({kernel.name, kernel.architecture, kernel.status})) {
          kernels.push_back(&kernel);
        } else if (std::size_t& count = sum.counts[static_cast<std::size_t>(kernel.status)]; count > 0) {
          --count;
        }
        architectures.insert(kernel.architecture);
      }
      for (const KernelChange* kernel : std::span(kernels).subspan(first))
        earlier.emplace(kernel->name, kernel->architecture, kernel->status);
      for (const std::string& gap : diff.gaps) {
        if (std::ranges::find(sum.gaps, gap) == sum.gaps.end()) sum.gaps.push_back(gap);
      }
    }
    std::ranges::stable_sort(kernels, {}, &KernelChange::status);
    std::set<std::string> full_names;
    for (const KernelChange* kernel : kernels) full_names.insert(kernel->name);
    names = short_kernel_names(full_names);
  }

  /// With only the counts and the gaps.
  CodeDiff sum;
  std::vector<const KernelChange*> kernels;
  std::set<std::string_view> architectures;
  std::map<std::string, std::string> names;
};

struct Resource {
  const char* title;
  const char* unit;
  std::optional<std::size_t> (*of)(const KernelResources&);
};

constexpr auto shown_resources = std::to_array<Resource>({
    {"Instructions", "", [](const KernelResources& used) { return std::optional(used.instructions); }},
    {"Registers", "", [](const KernelResources& used) { return std::optional(used.registers); }},
    {"Shared memory", " B", [](const KernelResources& used) { return std::optional(used.shared_bytes); }},
    {"Stack", " B", [](const KernelResources& used) { return std::optional(used.stack_bytes); }},
    {"Spills", " B", [](const KernelResources& used) { return used.spill_bytes; }},
});

/// The kernel's figure on each side, or one if they are equal or it has only one.
std::vector<std::string> resource_figures(const KernelChange& kernel, const Resource& resource) {
  std::vector<std::string> figures;
  for (const Side side : both_sides) {
    if (!kernel.resources[side]) continue;
    const auto figure = resource.of(*kernel.resources[side]);
    const std::string text = figure ? std::to_string(*figure) : "unknown";
    if (figures.empty() || figures.back() != text) figures.push_back(text);
  }
  return figures;
}

/// "24 → 40", or "24".
std::string resource_text(const KernelChange& kernel, const Resource& resource) {
  const std::vector<std::string> figures = resource_figures(kernel, resource);
  if (figures.empty()) return {};
  return fmt::format("{}{}", fmt::join(figures, " → "), figures.back() == "unknown" ? "" : resource.unit);
}

std::string named(const KernelChange& kernel, const CodeOverview& overview, Prose prose) {
  std::string name = overview.names.at(kernel.name);
  if (overview.architectures.size() > 1) name += " (" + kernel.architecture + ')';
  return shown_name(name, prose);
}

std::string changes_sentence(const CodeOverview& overview, Prose prose) {
  constexpr std::size_t most_named = 3;
  const std::size_t changed = overview.sum[KernelStatus::changed];
  std::vector<std::string> phrases;
  for (const KernelChange* kernel : overview.kernels) {
    if (kernel->status != KernelStatus::changed || phrases.size() == most_named) break;
    std::string phrase = named(*kernel, overview, prose);
    for (const Resource& resource : shown_resources) {
      if (resource_figures(*kernel, resource).size() > 1)
        phrase += fmt::format(", {} {}", lower_case(resource.title), resource_text(*kernel, resource));
    }
    // Triton compiles one kernel anew for each size, often with the same figures.
    if (std::ranges::count(phrases, phrase) == 0) phrases.push_back(std::move(phrase));
  }
  if (changed > phrases.size()) phrases.push_back(fmt::format("{} more", changed - phrases.size()));
  return fmt::format("Machine code changed in {} of {}: {}.", changed,
                     counted(overview.sum.total(), "kernel"), fmt::join(phrases, "; "));
}

std::string gaps_sentence(const CodeDiff& sum, Prose prose) {
  constexpr std::size_t most_given = 2;
  std::vector<std::string> reasons;
  for (const std::string& gap : std::span(sum.gaps).first(std::min(most_given, sum.gaps.size())))
    reasons.push_back(shown_text(abbreviate(gap, 400), prose));
  if (sum.gaps.size() > most_given) reasons.push_back(counted(sum.gaps.size() - most_given, "more reason"));
  return fmt::format("{} was not compared: {}.", sum.total() == 0 ? "Machine code" : "Some machine code",
                     fmt::join(reasons, "; "));
}

/// A suite that was seen to use the GPU has code, even if none was found.
bool concerns_gpu(const CodeDiff& diff, const Report& report) {
  return !diff.lacks_code || std::ranges::any_of(report.gpu_rounds, [&](const GpuRound& round) {
    return diff.covers(round.suite);
  });
}

/// The regressions in suites whose kernels are all known to be the same, and for which no trace has found the
/// cause.
std::size_t regressions_without_code_change(const Report& report) {
  std::set<std::string> same_code;
  bool covers_all = false;
  for (const CodeDiff& diff : report.machine_code) {
    if (diff.status() < CodeStatus::signature || diff.is_run_time) continue;
    covers_all = covers_all || diff.suites.empty();
    same_code.insert(diff.suites.begin(), diff.suites.end());
  }
  return static_cast<std::size_t>(std::ranges::count_if(report.rows, [&](const Row& row) {
    const bool has_cause = row.explanation && row.explanation->cause <= Cause::host;
    return row.verdict == Verdict::regressed && !has_cause &&
           (covers_all || same_code.contains(row.id.suite));
  }));
}

}  // namespace

std::string code_sentences(std::span<const CodeDiff> diffs, Prose prose) {
  const CodeOverview overview(diffs);
  const CodeDiff& sum = overview.sum;
  const std::size_t same = sum[KernelStatus::identical] + sum[KernelStatus::signature];
  std::vector<std::string> sentences;
  if (sum[KernelStatus::changed] > 0) {
    sentences.push_back(changes_sentence(overview, prose));
  } else if (sum.status() >= CodeStatus::signature) {
    sentences.push_back(
        fmt::format("Machine code is identical in {}{}.",
                    same == 2 ? "both kernels" : (same > 2 ? "all " : "") + counted(same, "kernel"),
                    sum[KernelStatus::signature] > 0 ? ", apart from signatures" : ""));
  } else if (same > 0) {
    sentences.push_back(
        fmt::format("The instructions of {} are the same on both sides.", counted(same, "kernel")));
  }
  for (const auto& [status, what] : {std::pair(KernelStatus::signature, "Only the signature changed in"),
                                     std::pair(KernelStatus::added, "The current side adds"),
                                     std::pair(KernelStatus::removed, "The current side removes")}) {
    if (sum[status] == 0) continue;
    const auto example = std::ranges::find(overview.kernels, status, &KernelChange::status);
    const bool is_named = sum[status] == 1 && example != overview.kernels.end();
    sentences.push_back(fmt::format(
        "{} {}.", what,
        is_named ? "the kernel " + named(**example, overview, prose) : counted(sum[status], "kernel")));
  }
  if (!sum.gaps.empty()) sentences.push_back(gaps_sentence(sum, prose));
  return fmt::format("{}", fmt::join(sentences, " "));
}

bool has_gpu_code(const Report& report) {
  return std::ranges::any_of(report.machine_code,
                             [&](const CodeDiff& diff) { return concerns_gpu(diff, report); });
}

std::string code_paragraph(const Report& report, Prose prose) {
  std::vector<CodeDiff> diffs;
  std::ranges::copy_if(report.machine_code, std::back_inserter(diffs),
                       [&](const CodeDiff& diff) { return concerns_gpu(diff, report); });
  std::string text = code_sentences(diffs, prose);
  if (const std::size_t count = regressions_without_code_change(report); count > 0) {
    text += fmt::format(
        " {} regressed although no kernel in {} binaries changed: look at the host code, such as launch "
        "sizes, copies and waits.",
        counted(count, "benchmark"), count == 1 ? "its" : "their");
  }
  return text;
}

bool code_deserves_mention(const Report& report) {
  if (!has_gpu_code(report)) return false;
  return std::ranges::any_of(report.machine_code, [](const CodeDiff& diff) { return diff.total() > 0; }) ||
         (!report.machine_code.empty() && summarise(report)[Verdict::regressed] > 0);
}

Table kernel_table(std::span<const CodeDiff> diffs, bool with_identical) {
  const CodeOverview overview(diffs);
  Table table{{{"", Column::Kind::text}, {"Kernel", Column::Kind::name}, {"For", Column::Kind::text}}};
  for (const Resource& resource : shown_resources)
    table.columns.push_back({resource.title, Column::Kind::number});
  for (const KernelChange* kernel : overview.kernels) {
    if (kernel->status == KernelStatus::identical && !with_identical) break;
    TableRow& row = table.rows.emplace_back();
    row.cells = {std::string(name_of(kernel->status)), overview.names.at(kernel->name),
                 overview.architectures.size() > 1 ? kernel->architecture : ""};
    for (const Resource& resource : shown_resources) row.cells.push_back(resource_text(*kernel, resource));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace benchgate
