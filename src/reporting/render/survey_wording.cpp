#include "reporting/render/survey_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/util/text.hpp"
#include "reporting/render/kernel_names.hpp"

namespace benchgate {
namespace {

std::string unbenchmarked_sentence(const Report& report, Prose prose) {
  constexpr std::size_t most_named = 5;
  std::set<std::string> all;
  for (const ChangedKernel& kernel : report.changed_kernels) all.insert(kernel.name);
  const auto short_names = short_kernel_names(all);
  std::vector<std::string> names;
  std::size_t count = 0;
  for (const auto& [name, is_run] : report.changed_kernels) {
    if (is_run || ++count > most_named) continue;
    names.push_back(shown_name(short_names.at(name), prose));
  }
  if (count == 0) return {};
  return fmt::format("No benchmark in this report runs {} that changed: {}{}.",
                     all.size() == 1 ? "the kernel" : fmt::format("{} of the {} kernels", count, all.size()),
                     fmt::join(names, ", "),
                     count > most_named ? fmt::format(" and {} more", count - most_named) : "");
}

}  // namespace

std::vector<std::string> unmeasured_differences(const Report& report, Prose prose) {
  std::vector<std::string> sentences{unbenchmarked_sentence(report, prose)};
  const std::string changes =
      abbreviate(printable(library_changes(report.previous_libraries, report.testbed.libraries)), 500);
  if (!changes.empty())
    sentences.push_back(
        shown_text(fmt::format("The two sides loaded different libraries: {}.", changes), prose));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace benchgate
