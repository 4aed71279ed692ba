#include "adapters/discover/makefile.hpp"

#include <algorithm>
#include <sstream>

#include <re2/re2.h>

#include "adapters/formats/text_input.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

// A variable may refer to itself, and a pattern rule may feed itself.
constexpr int most_expansions = 200;
constexpr std::size_t longest_expansion = 100'000;
constexpr std::size_t most_prerequisites = 5000;

std::vector<std::string> make_words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// What `%` stands for.
std::optional<std::string> stem_in(const std::string& pattern, const std::string& name) {
  const std::size_t sign = pattern.find('%');
  if (sign == std::string::npos || name.size() < pattern.size() ||
      !name.starts_with(pattern.substr(0, sign)) || !name.ends_with(pattern.substr(sign + 1)))
    return std::nullopt;
  return name.substr(sign, name.size() + 1 - pattern.size());
}

}  // namespace

Makefile::Makefile(const Survey& survey, const fs::path& file)
    : survey_(survey), folder_(file.parent_path()) {
  read(file);
}

void Makefile::read(const fs::path& file) {
  static const RE2 assignment(R"(\s*(?:(?:export|override)\s+)?([\w.-]+)\s*(:{0,2}|[+?])=\s*(.*?)\s*)");
  static const RE2 inclusion(R"(\s*[-s]?include\s+(.*))");
  if (!files_.insert(file.string()).second) return;
  const std::string text = replace_all(clean_text(survey_.text_of(file)), "\\\n", " ");
  for (const std::string_view whole : lines_of(text)) {
    if (whole.starts_with('\t')) continue;
    const std::string line(whole.substr(0, whole.find('#')));
    std::string name;
    std::string sign;
    std::string value;
    if (RE2::FullMatch(line, assignment, &name, &sign, &value)) {
      if (sign == "?" && variables_.contains(name)) continue;
      if (sign.starts_with(':')) value = expand(value);
      variables_[name] = sign == "+" ? variables_[name] + ' ' + value : value;
    } else if (RE2::FullMatch(line, inclusion, &value)) {
      for (const std::string& word : make_words(expand(value))) {
        if (survey_.has(from_root(word))) read(from_root(word));
      }
    } else {
      read_rule(line.substr(0, line.find(';')));
    }
  }
}

void Makefile::read_rule(const std::string& line) {
  if (line.find(':') == std::string::npos) return;
  std::vector<std::string> parts = split(replace_all(expand(line), "::", ":") + ' ', ':');
  if (parts.size() < 2 || parts.back().find('=') != std::string::npos) return;
  // What follows a bar only has to exist, as a folder for the output does.
  const std::string prerequisites = parts.back().substr(0, parts.back().find('|'));
  // In `$(PROGRAMS): %: %.cu`, the pattern says enough.
  for (const std::string& target : make_words(parts[parts.size() - 2])) {
    const std::string name = fs::path(target).lexically_normal();
    std::ranges::move(make_words(prerequisites), std::back_inserter(rules_[name]));
  }
}

/// A function, or a variable that the file does not set, keeps its `$`.
std::string Makefile::expand(std::string text) const {
  static const RE2 reference(R"((\$[({]([\w.-]+)[)}]))");
  std::size_t done = 0;
  for (int i = 0; i < most_expansions && text.size() < longest_expansion; ++i) {
    re2::StringPiece whole;
    std::string name;
    if (!RE2::PartialMatch(std::string_view(text).substr(done), reference, &whole, &name)) break;
    done = static_cast<std::size_t>(whole.data() - text.data());
    if (variables_.contains(name)) {
      text.replace(done, whole.size(), variables_.at(name));
    } else {
      done += whole.size();
    }
  }
  return text;
}

std::string Makefile::from_root(const std::string& path) const {
  return (folder_ / path).lexically_normal();
}

std::vector<std::string> Makefile::file_targets() const {
  std::set<std::string> targets;
  for (const auto& [target, prerequisites] : rules_) {
    if (target.starts_with('.') || target.find_first_of("$()") != std::string::npos) continue;
    if (target.find('%') == std::string::npos) {
      targets.insert(target);
    } else if (!prerequisites.empty() && fs::path(prerequisites.front()).has_extension()) {
      for (const std::string& file : survey_.files) {
        const auto stem = stem_in(from_root(prerequisites.front()), file);
        if (stem && stem->find('/') == std::string::npos) targets.insert(replace_all(target, "%", *stem));
      }
    }
  }
  if (rules_.contains(".PHONY")) {
    for (const std::string& chore : rules_.at(".PHONY")) targets.erase(chore);
  }
  return {targets.begin(), targets.end()};
}

std::vector<std::string> Makefile::prerequisites_of(const std::string& target) const {
  std::vector<std::string> all = rules_.contains(target) ? rules_.at(target) : std::vector<std::string>{};
  for (const auto& [pattern, prerequisites] : rules_) {
    const auto stem = stem_in(pattern, target);
    if (!stem || prerequisites.empty() ||
        !survey_.has(from_root(replace_all(prerequisites.front(), "%", *stem))))
      continue;
    for (const std::string& one : prerequisites) all.push_back(replace_all(one, "%", *stem));
  }
  return all;
}

bool Makefile::builds_directly(const std::string& target) const {
  return std::ranges::any_of(prerequisites_of(target), [](const std::string& name) {
    return name.ends_with(".cu") || name.ends_with(".o");
  });
}

Makefile::Inputs Makefile::inputs_of(const std::string& target) const {
  Inputs inputs;
  std::set<std::string> seen{target};
  for (std::vector<std::string> pending = prerequisites_of(target);
       !pending.empty() && seen.size() < most_prerequisites;) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(name).second) continue;
    if (survey_.has(from_root(name))) {
      inputs.files.insert(from_root(name));
      continue;
    }
    const std::vector<std::string> more = prerequisites_of(name);
    if (more.empty()) inputs.is_complete = false;
    pending.insert(pending.end(), more.begin(), more.end());
  }
  return inputs;
}

std::string Makefile::make_command() const {
  return folder_.empty() ? "make" : "make -C " + shell_word(folder_);
}

std::vector<Makefile> makefiles_in(const Survey& survey) {
  static const std::set<fs::path> names{"GNUmakefile", "makefile", "Makefile"};
  std::vector<Makefile> makefiles;
  for (const fs::path& file : survey.files_named("*akefile")) {
    if (names.contains(file.filename())) makefiles.emplace_back(survey, file);
  }
  return makefiles;
}

}  // namespace benchgate
