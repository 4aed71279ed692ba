#include "reporting/render/report_formats.hpp"

#include "core/model/report_json.hpp"

namespace benchgate {

std::string render_report(const Report& report, const RenderOptions& options) {
  switch (options.format) {
    case Format::json:
      return report_to_json(report);
    case Format::markdown:
      return markdown_report(report, options);
    case Format::classic:
      return classic_report(report);
    case Format::nvbench:
      return nvbench_report(report);
    case Format::junit:
      return junit_report(report);
    case Format::html:
      return html_report(report);
    case Format::terminal:
      break;
  }
  return terminal_report(report, options);
}

}  // namespace benchgate
