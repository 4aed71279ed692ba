#pragma once

#include "model/explanation.hpp"
#include "render/render.hpp"

namespace benchgate {

std::string render_trace(TraceReport report, const RenderOptions& options);

}  // namespace benchgate
