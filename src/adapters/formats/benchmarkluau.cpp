#include <re2/re2.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Results read_benchmarkluau(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 success(R"(SUCCESS: (.+?) *: *([\d.]+)([a-z]+) \+/- *([\d.]+)% on (.+))");
  static const RE2 failure(R"(FAILED: '(.+?)'.* on (.+))");
  static const RE2 started(R"(SUCCESS: .+ : .*)");
  Results results;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::array<std::string, 5> parts;
    auto& [name, value, unit, percent, driver] = parts;
    if (RE2::FullMatch(trim(lines[i]), success, &name, &value, &unit, &percent, &driver)) {
      Result& result = results.emplace_back(measured(name, parse_number(value), unit));
      result.deviation = result.value * parse_number(percent).value_or(0) / 100;
      result.scope = driver;
    } else if (RE2::FullMatch(trim(lines[i]), failure, &name, &driver)) {
      results.emplace_back(not_measured(name, Status::failed, "it failed")).scope = driver;
    } else if (RE2::FullMatch(lines[i], started)) {
      refuse_line(lines, i, "this result is cut short");
    }
  }
  refuse_namesakes(results, "give each benchmark its own name, and each run its own file");
  return results;
}

}  // namespace

ResultFormat benchmarkluau_format() {
  return {.text = {read_benchmarkluau}};
}

}  // namespace benchgate
