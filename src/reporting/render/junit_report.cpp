#include <map>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "core/model/explanation.hpp"
#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/report_formats.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/xml_text.hpp"

namespace benchgate {
namespace {

std::string row_sentence(const Row& row) {
  std::string text(name_of(row.verdict));
  if (row.value.previous && row.value.current)
    text += fmt::format(": {}, was {}", format_value(row.value.current, row.metric),
                        format_value(row.value.previous, row.metric));
  if (row.ratio) text += ", ratio " + format_ratio(*row.ratio);
  if (row.interval) text += " (" + format_interval(*row.interval) + ')';
  return row.note.empty() ? text : text + "; " + row.note;
}

class JunitWriter {
 public:
  JunitWriter() : root_(document_.append_child("testsuites")) {
    root_.append_attribute("name") = "benchgate";
  }

  /// `outcome` is "failure", "error" or "skipped", or null for a case that passed.
  void add(const std::string& suite, const std::string& name, const char* outcome, const std::string& message,
           const std::string& log = {}) {
    const std::string title = xml_text(suite.empty() ? "benchgate" : suite);
    pugi::xml_node& parent = suites_[title];
    if (!parent) (parent = root_.append_child("testsuite")).append_attribute("name") = title.c_str();
    pugi::xml_node test = parent.append_child("testcase");
    test.append_attribute("classname") = title.c_str();
    test.append_attribute("name") = xml_text(name).c_str();
    pugi::xml_node detail = test.append_child(outcome != nullptr ? outcome : "system-out");
    if (outcome != nullptr) detail.append_attribute("message") = xml_text(message).c_str();
    // GitLab shows the text, and others the attribute.
    std::string text = xml_text(message);
    for (const std::string& line : split(log, '\n')) text += '\n' + xml_text(line);
    detail.text() = text.c_str();
    const std::string_view kind = detail.name();
    for (const pugi::xml_node node : {root_, parent}) {
      count(node, "tests", true);
      count(node, "failures", kind == "failure");
      count(node, "errors", kind == "error");
      count(node, "skipped", kind == "skipped");
    }
  }

  std::string text() const {
    std::ostringstream stream;
    document_.save(stream, "  ");
    return stream.str();
  }

 private:
  static void count(pugi::xml_node node, const char* name, bool applies) {
    pugi::xml_attribute total = node.attribute(name) ? node.attribute(name) : node.append_attribute(name);
    total = total.as_uint() + (applies ? 1 : 0);
  }

  pugi::xml_document document_;
  pugi::xml_node root_;
  std::map<std::string, pugi::xml_node> suites_;
};

}  // namespace

std::string junit_report(const Report& report) {
  JunitWriter writer;
  bool has_failure = false;
  for (const Row& row : report.rows) {
    const bool breaks = row.verdict == Verdict::regressed || row.newly_fails();
    const bool fails = row.fails_report() && !report.passed;
    // Only what was measured, and could hide no large slowdown, passes.
    const bool passes = !breaks && row.verdict != Verdict::failed && row.value.previous &&
                        row.value.current && !row.unresolved;
    writer.add(row.id.suite, display_name(row.id, false),
               fails    ? "failure"
               : passes ? nullptr
                        : "skipped",
               row.blocks_pass() ? suspicion_sentence(row) + "; " + row_sentence(row) : row_sentence(row),
               row.explanation ? row.explanation->text : "");
    has_failure = has_failure || fails;
  }
  for (const Problem& problem : report.problems) {
    const std::string name = fmt::format(
        "{}{}", name_of(problem.step), problem.side ? fmt::format(", {} side", name_of(*problem.side)) : "");
    writer.add(problem.suite, name, report.passed ? "skipped" : "error", problem_title(problem), problem.log);
    has_failure = has_failure || !report.passed;
  }
  if (!has_failure) writer.add("", "verdict", report.passed ? nullptr : "failure", headline(report));
  return writer.text();
}

}  // namespace benchgate
