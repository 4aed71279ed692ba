#include <re2/re2.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Results read_benchmarkjs(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 result_line(R"((.+) x ([\d,.]+) (\S+) (?:±|\+/-)([\d.]+)% \(\d+ runs? sampled\))");
  static const RE2 started(R"(.+ x [\d,.]+ ops/sec.*)");
  Results results;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::array<std::string, 4> parts;
    auto& [name, value, unit, percent] = parts;
    if (RE2::FullMatch(trim(lines[i]), result_line, &name, &value, &unit, &percent)) {
      Result& result = results.emplace_back(measured(name, parse_grouped(value), unit));
      result.deviation = result.value * parse_number(percent).value_or(0) / 100;
    } else if (RE2::FullMatch(lines[i], started)) {
      refuse_line(lines, i, "this result is cut short, or its ± was lost");
    }
  }
  refuse_namesakes(results, "give each benchmark its own name, and each run its own file");
  return results;
}

}  // namespace

ResultFormat benchmarkjs_format() {
  return {.text = {read_benchmarkjs}};
}

}  // namespace benchgate
