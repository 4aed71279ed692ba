#pragma once

#include "render/render.hpp"

namespace benchgate {

std::string terminal_report(const Report& report, const RenderOptions& options);
std::string markdown_report(const Report& report, const RenderOptions& options);

}  // namespace benchgate
