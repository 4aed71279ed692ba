#include "reporting/publish/label_memory.hpp"

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view memory_start = "<!-- benchgate findings ";

}  // namespace

void LabelMemory::notice_label(std::int64_t latest) {
  if (!accepted || (labelling != 0 && latest > labelling)) accepted = reported;
  labelling = std::max(labelling, latest);
}

std::string LabelMemory::to_line() const {
  return fmt::format("{}{};{};{} -->\n", memory_start, reported.to_text(), labelling,
                     accepted ? ',' + accepted->to_text() : "");
}

std::optional<LabelMemory> LabelMemory::from_comment(const std::string& comment) {
  const auto lines = split(comment, '\n');
  if (lines.size() < 2 || !lines[1].starts_with(memory_start)) return std::nullopt;
  const std::string rest = lines[1].substr(memory_start.size());
  auto parts = split(rest.substr(0, rest.find(' ')), ';');
  parts.resize(3);
  return LabelMemory{Findings::from_text(parts[0]),
                     parts[2].empty() ? std::nullopt : std::optional(Findings::from_text(parts[2])),
                     std::strtoll(parts[1].c_str(), nullptr, 10)};
}

}  // namespace benchgate
