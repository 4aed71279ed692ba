#pragma once

#include "core/model/explanation.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {

std::string render_trace(TraceReport report, const RenderOptions& options);

}  // namespace benchgate
