#include <fmt/core.h>

#include "app/arguments/help.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Otherwise roff makes these characters typographic, and a copied command no longer works.
std::string roff_line(std::string text) {
  for (const auto& [plain, escape] : {std::pair("\\", "\\e"), {"-", "\\-"}, {"'", "\\(aq"}, {"~", "\\(ti"}})
    text = replace_all(text, plain, escape);
  return (text.starts_with('.') ? "\\&" : "") + text + '\n';
}

std::string roff_body(const Help& help) {
  std::string text = ".B " + roff_line(help.name) + roff_line(std::string(trim(help.synopsis)));
  text += ".PP\n" + roff_line(help.summary + (help.summary.ends_with('.') ? "" : "."));
  for (const Help::Section& section : help.sections) {
    for (const auto& [term, meaning] : section.entries)
      text += ".TP\n.B " + roff_line(term) + roff_line(meaning);
  }
  for (const std::string& line : split(help.footer, '\n')) {
    if (!line.empty())
      text += line.starts_with(' ') ? ".EX\n" + roff_line(line) + ".EE\n" : ".PP\n" + roff_line(line);
  }
  return text;
}

}  // namespace

std::string man_page(const std::vector<Help>& commands) {
  const Help& program = commands.front();
  std::string page =
      fmt::format(".TH {} 1 \"\" \"benchgate {}\"\n.nh\n.ad l\n", program.name, BENCHGATE_VERSION);
  page += ".SH NAME\n" + roff_line(program.name + " - " + program.summary);
  page += ".SH SYNOPSIS\n" + roff_body(program) + ".SH COMMANDS\n";
  for (auto command = commands.begin() + 1; command != commands.end(); ++command)
    page += ".SS " + roff_line(command->name) + roff_body(*command);
  return page +
         ".SH SEE ALSO\n.BR benchgate (1),\n.BR benchgate\\-server (1),\nand the manual in "
         "share/doc/benchgate.\n";
}

}  // namespace benchgate
