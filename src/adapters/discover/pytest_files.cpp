#include "adapters/discover/pytest_files.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

using FixtureNames = std::set<std::string>;

struct PytestFixture {
  std::string name;
  FixtureNames needs;
  bool is_automatic = false;
};

struct PytestModule {
  fs::path file;
  std::vector<PytestFixture> fixtures;
  bool has_tests = false;
  /// What its tests, their marks and their helpers ask for.
  FixtureNames needs;
};

void add_matches(const std::string& text, const RE2& pattern, FixtureNames& names) {
  re2::StringPiece rest(text);
  for (std::string name; RE2::FindAndConsume(&rest, pattern, &name);) names.insert(name);
}

void add_named_fixtures(const std::string& code, FixtureNames& names) {
  static const RE2 request(R"(\b(?:getfixturevalue|usefixtures|lazy_fixture|lf)\(([^()]*)\))");
  static const RE2 quoted(R"(["'](\w+)["'])");
  FixtureNames argument_lists;
  add_matches(code, request, argument_lists);
  for (const std::string& arguments : argument_lists) add_matches(arguments, quoted, names);
}

/// A parameter with a default is no fixture.
void add_parameters(const std::string& header, FixtureNames& names) {
  static const RE2 parameter(R"(\s*(\w+)\s*(?::[^=]*)?)");
  int depth = 0;
  std::string text;
  for (const char c : std::string_view(header).substr(header.find('('))) {
    const bool opens = c == '(' || c == '[' || c == '{';
    const bool closes = c == ')' || c == ']' || c == '}';
    if (depth == 1 && (c == ',' || closes)) {
      if (std::string name; RE2::FullMatch(text, parameter, &name)) names.insert(name);
      text.clear();
    } else if (depth == 1 && !opens) {
      text += c;
    }
    depth += int(opens) - int(closes);
    if (depth == 0) return;
  }
}

/// The line after the statement that starts at `first`, and after its block.
std::size_t end_of_block(const std::vector<std::string>& lines, std::size_t first) {
  const std::size_t indent = lines[first].find_first_not_of(" \t");
  std::size_t end = first + 1;
  // A bracket at the same depth closes the statement's own list.
  while (end < lines.size() && lines[end].find_first_not_of(" \t\r)]}") > indent) ++end;
  return end;
}

PytestModule read_pytest_module(const fs::path& file, std::string text) {
  static const RE2 comment(R"((?m)(?:^|[ \t])#.*$)");
  static const RE2 definition(R"(^\s*(?:async\s+)?def\s+(\w+)\s*\()");
  static const RE2 fixture_mark(R"(@[\w.]*fixture\b)");
  static const RE2 other_name(R"(fixture\([^()]*\bname\s*=\s*["'](\w+))");
  static const RE2 automatic(R"(\bautouse\s*=\s*True)");
  RE2::GlobalReplace(&text, comment, "");
  const std::vector<std::string> lines = split(text, '\n');
  PytestModule module{file};
  std::string decorators;
  std::string outside_fixtures;
  for (std::size_t i = 0; i < lines.size();) {
    std::string name;
    const bool is_function = RE2::PartialMatch(lines[i], definition, &name);
    const bool is_decorator = trim(lines[i]).starts_with('@');
    std::string code;
    for (const std::size_t end = is_function || is_decorator ? end_of_block(lines, i) : i + 1; i < end; ++i)
      code += lines[i] + '\n';
    if (is_decorator) {
      decorators += code;
      continue;
    }
    if (is_function && RE2::PartialMatch(decorators, fixture_mark)) {
      RE2::PartialMatch(decorators, other_name, &name);
      PytestFixture& fixture =
          module.fixtures.emplace_back(PytestFixture{name, {}, RE2::PartialMatch(decorators, automatic)});
      add_parameters(code, fixture.needs);
      add_named_fixtures(code, fixture.needs);
    } else {
      outside_fixtures += decorators + code;
      module.has_tests |= name.starts_with("test");
      if (name.starts_with("test")) add_parameters(code, module.needs);
    }
    decorators.clear();
  }
  add_named_fixtures(outside_fixtures, module.needs);
  return module;
}

/// `shared` has the modules without tests. A conftest.py serves its own folder, and any other may be a plugin
/// or be imported.
bool gets_benchmark(const PytestModule& tests, const std::vector<PytestModule>& shared) {
  std::vector<const PytestFixture*> visible;
  FixtureNames needs = tests.needs;
  const auto add_fixtures = [&](const PytestModule& module, bool surely_applies) {
    for (const PytestFixture& fixture : module.fixtures) {
      visible.push_back(&fixture);
      if (fixture.is_automatic && surely_applies) needs.insert(fixture.name);
    }
  };
  add_fixtures(tests, true);
  for (const PytestModule& module : shared) {
    const bool is_conftest = module.file.filename() == "conftest.py";
    if (!is_conftest || is_within(tests.file, module.file.parent_path())) add_fixtures(module, is_conftest);
  }
  for (std::size_t known = 0; known != needs.size();) {
    known = needs.size();
    for (const PytestFixture* fixture : visible) {
      if (needs.contains(fixture->name)) needs.insert(fixture->needs.begin(), fixture->needs.end());
    }
  }
  return needs.contains("benchmark") || needs.contains("benchmark_weave");
}

}  // namespace

std::vector<fs::path> pytest_benchmark_files(const Survey& survey) {
  // The folders above a project may have fixtures for it.
  const Survey& whole = survey.whole();
  std::vector<PytestModule> tests;
  std::vector<PytestModule> shared;
  for (const fs::path& file : whole.files_named("*.py")) {
    if (file.string().find("site-packages/") != std::string::npos) continue;
    std::string text = whole.text_of(file);
    if (text.find("def test") == std::string::npos && text.find("fixture") == std::string::npos) continue;
    PytestModule module = read_pytest_module(file, std::move(text));
    const bool has_tests = module.has_tests && file.filename() != "conftest.py";
    (has_tests ? tests : shared).push_back(std::move(module));
  }
  std::vector<fs::path> files;
  for (const PytestModule& module : tests) {
    if (is_within(module.file, survey.folder) && gets_benchmark(module, shared))
      files.push_back(module.file.lexically_relative(survey.folder));
  }
  return files;
}

}  // namespace benchgate
