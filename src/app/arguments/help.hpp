#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace benchgate {

/// What there is to say about a command, before it is laid out for a terminal or as a man page.
struct Help {
  struct Entry {
    std::string term;
    std::string meaning;
  };
  struct Section {
    std::string title;
    std::vector<Entry> entries;
  };

  /// With its parents: "benchgate-server token create".
  std::string name;
  std::string summary;
  /// What follows the name in the usage line.
  std::string synopsis;
  std::vector<Section> sections;
  /// Lines of prose, and indented ones that are commands.
  std::string footer;
};

/// Prose is wrapped to `width`. Commands are left whole, so that they can be copied.
std::string help_text(const Help& help, std::size_t width);

/// The program comes first, and then each of its commands.
std::string man_page(const std::vector<Help>& commands);

}  // namespace benchgate
