#include "core/model/tool.hpp"

namespace benchgate {

std::string harness_title(std::optional<Tool> harness) {
#define BENCHGATE_TOOL_TITLE(id, name, title) title,
  constexpr std::array titles{BENCHGATE_TOOLS(BENCHGATE_TOOL_TITLE)};
#undef BENCHGATE_TOOL_TITLE
  return harness ? titles[static_cast<std::size_t>(*harness)] : "a plain command";
}

}  // namespace benchgate
