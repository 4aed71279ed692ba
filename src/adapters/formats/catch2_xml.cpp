#include <algorithm>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "adapters/formats/catch2_console.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/local_numbers.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Catch2 writes its figures as the program's locale does. Their confidence, 0.95, shows which that is.
LocalNumbers numbers_in(const pugi::xml_document& document) {
  LocalNumbers numbers;
  for (const pugi::xpath_node& found : document.select_nodes("//mean/@* | //standardDeviation/@*"))
    numbers.observe(found.attribute().value());
  return numbers;
}

void add_xml_results(pugi::xml_node parent, const std::string& scope, const std::string& test_case,
                     std::size_t depth, const LocalNumbers& numbers, Results& results) {
  if (depth > limits::nesting)
    throw InputError(fmt::format("nested more than {} deep, which is the limit", limits::nesting));
  for (const pugi::xml_node node : parent.children()) {
    const std::string_view kind = node.name();
    const std::string name = node.attribute("name").value();
    if (kind != "BenchmarkResults") {
      const bool names_scope = kind == "TestCase" || kind == "Section";
      add_xml_results(
          node,
          !names_scope ? scope : abbreviate(scope + (scope.empty() ? "" : " ") + name, limits::name_bytes),
          kind == "TestCase" ? name : test_case, depth + 1, numbers, results);
      continue;
    }
    const auto figure = [&](const char* child) {
      const std::string text = node.child(child).attribute("value").value();
      if (!numbers.is_ambiguous(text)) return numbers.read(text);
      throw InputError(fmt::format("{}: the mark in {} may be for decimals or for thousands; {}",
                                   printable(name), printable(text), locale_remedy));
    };
    Result& result = results.emplace_back(
        node.child("failed")
            ? not_measured(name, Status::failed, node.child("failed").attribute("message").value())
            : measured(name, figure("mean"), "ns"));
    result.deviation = figure("standardDeviation");
    result.scope = scope;
    result.selector = {test_case};
  }
}

Results read_catch2_xml(const Lines& lines, const ReadOptions& /*options*/) {
  const auto starts = [](std::string_view line) {
    return trim(line).starts_with("<Catch") ||
           (trim(line).starts_with("<?xml") && line.find("<Catch") != std::string_view::npos);
  };
  const auto first = std::ranges::find_if(lines, starts);
  if (first == lines.end()) return {};
  std::string xml;
  for (auto line = first; line != lines.end(); ++line) {
    xml.append(*line) += '\n';
    if (line->find("</Catch") != std::string_view::npos) break;
  }
  pugi::xml_document document;
  if (const auto parsed =
          document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
      !parsed) {
    const auto line =
        first - lines.begin() + 1 +
        std::ranges::count(std::string_view(xml).substr(0, static_cast<std::size_t>(parsed.offset)), '\n');
    throw InputError(fmt::format("line {}: the XML is invalid or cut short: {}", line, parsed.description()));
  }
  Results results;
  add_xml_results(document, "", "", 0, numbers_in(document), results);
  number_namesakes(results);
  return results;
}

}  // namespace

ResultFormat catch2_format() {
  return {.text = {read_catch2_xml, read_catch2_console}};
}

std::string catch2_failures(const std::string& xml) {
  pugi::xml_document document;
  // A document that a crash cut short still has its earlier parts.
  document.load_buffer(xml.data(), xml.size());
  std::string text;
  for (const pugi::xpath_node& found : document.select_nodes(
           "//Expression[@success='false'] | //Exception | //Failure | //FatalErrorCondition | //failed")) {
    const pugi::xml_node node = found.node();
    const pugi::xml_node test_case = node.select_node("ancestor::TestCase").node();
    text += fmt::format("{} failed: {}{}{}\n", test_case.attribute("name").value(), trim(node.child_value()),
                        trim(node.child_value("Original")), node.attribute("message").value());
  }
  return text;
}

}  // namespace benchgate
