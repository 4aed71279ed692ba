#include "adapters/formats/go_output.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Go prints a name and a tab, runs the benchmark, and then prints its figures. So any text may lie between.
class GoParser {
 public:
  explicit GoParser(const Lines& lines) : lines_(lines) {}

  GoOutput parse() && {
    for (at_ = 0; at_ < lines_.size(); ++at_) read_line(lines_[at_]);
    if (started_ && is_go())
      refuse_line(lines_, started_->line, "this benchmark has no result; is the output cut short?");
    if (orphan_ && is_go()) refuse_line(lines_, *orphan_, "no benchmark's name comes before this result");
    return std::move(output_);
  }

 private:
  struct Start {
    std::string name;
    std::size_t line = 0;
  };

  bool is_go() const { return !output_.lines.empty() || !package_.empty(); }

  void read_line(std::string_view line) {
    static const RE2 package_line(R"(pkg: +(\S+)\s*)");
    static const RE2 unit_line(R"(Unit +(\S+) .*better=(higher|lower).*)");
    std::string unit;
    std::string better;
    if (line.starts_with("pkg:") && RE2::FullMatch(line, package_line)) {
      end_started();
      RE2::FullMatch(line, package_line, &package_);
      name_first_package(package_);
    } else if (line.starts_with("Unit ") && RE2::FullMatch(line, unit_line, &unit, &better)) {
      output_.directions[unit] = *enum_named<Better>(better);
    } else if (line.starts_with("exit status ") || line.starts_with("FAIL\t") || line == "FAIL") {
      end_started();
      if (line.starts_with("FAIL\t")) name_first_package(line.substr(5, line.find_first_of(" \t", 5) - 5));
    } else if (line.find("Benchmark") == std::string_view::npos || !read_named(line)) {
      read_figures(line);
    }
  }

  bool read_named(std::string_view line) {
    static const RE2 outcome(R"(--- (FAIL|SKIP): (Benchmark\S*))");
    static const RE2 whole(R"(\s*(Benchmark\S*)\s+\d+(?:\s+([-+]?[\d.]+(?:e[-+]?\d+)?(?:\s.*)?))?\s*)");
    static const RE2 google_line(R"(.*\d [num]?s +[\d.]+ [num]?s.*)");
    // A print with no line end may come before the name. Copied output may have lost its tab.
    static const RE2 start(R"(^(?:\S[^\t]*?)??(Benchmark\S*) *\t(.*)|^(Benchmark\S*-\d+) +(.*))");
    std::array<std::string, 4> parts;
    auto& [first, second, third, fourth] = parts;
    if (RE2::PartialMatch(line, outcome, &first, &second)) {
      if (started_ && started_->name.starts_with(second)) started_.reset();
      add_failure(second, first == "FAIL" ? Status::failed : Status::skipped, "go test says " + first);
    } else if (RE2::FullMatch(line, google_line)) {
      return true;
    } else if (RE2::FullMatch(line, whole, &first, &second)) {
      end_started();
      add_result(first, second);
    } else if (RE2::PartialMatch(line, start, &first, &second, &third, &fourth)) {
      if (started_ && !line.starts_with("Benchmark")) return false;
      end_started();
      started_ = {first + third, at_};
      read_figures(second + fourth);
    } else {
      return false;
    }
    return true;
  }

  void read_figures(std::string_view line) {
    static const RE2 timed(R"(\d\s+([\d.]+(?:e[-+]?\d+)? ns/op(?:\s.*)?)$)");
    // A benchmark may report its own units in place of the time.
    static const RE2 untimed(R"(^ *\d+\t( *[-+]?[\d.]+(?:e[-+]?\d+)? \S+(?:\t.*)?)$)");
    std::string figures;
    const bool is_timed =
        line.find("ns/op") != std::string_view::npos && RE2::PartialMatch(line, timed, &figures);
    if (started_ && (is_timed || RE2::PartialMatch(line, untimed, &figures))) {
      add_result(std::exchange(started_, std::nullopt)->name, figures);
    } else if (is_timed && !orphan_ && trim(line).find_first_not_of("0123456789") == trim(line).find('\t')) {
      orphan_ = at_;
    }
  }

  /// Go names a package only when its first benchmark has a result, so a failure may come before that.
  void name_first_package(std::string_view package) {
    const auto has_result = [](const GoLine& line) { return line.status == Status::ok; };
    if (std::ranges::any_of(output_.lines, has_result)) return;
    for (GoLine& line : output_.lines) {
      if (line.package.empty()) line.package = package;
    }
  }

  /// Something else has begun, so the benchmark that was running brought its process down.
  void end_started() {
    if (started_)
      add_failure(std::exchange(started_, std::nullopt)->name, Status::failed, "it ended without a result");
  }

  void add_failure(std::string name, Status status, std::string message) {
    output_.lines.push_back({package_, std::move(name), status, std::move(message)});
  }

  void add_result(std::string name, const std::string& figures) {
    auto words = split(replace_all(figures, "\t", " "), ' ');
    std::erase(words, "");
    if (words.empty() || words.size() % 2 != 0) refuse_line(lines_, at_, "this result is cut short");
    GoLine& line = output_.lines.emplace_back(GoLine{package_, std::move(name)});
    for (std::size_t word = 0; word < words.size(); word += 2) {
      const std::string& unit = words[word + 1];
      if (unit != "ns/op" && std::string_view("ns/op").starts_with(unit))
        refuse_line(lines_, at_, "this result is cut short");
      line.figures.emplace_back(words[word], unit);
    }
  }

  const Lines& lines_;
  std::size_t at_ = 0;
  std::string package_;
  std::optional<Start> started_;
  /// The first line of figures that belongs to no name.
  std::optional<std::size_t> orphan_;
  GoOutput output_;
};

}  // namespace

GoOutput parse_go_output(const Lines& lines) {
  return GoParser(lines).parse();
}

void GoEvents::add(JsonView event) {
  if (event["Action"].text() == "output") by_package_[event["Package"].text()] += event["Output"].text();
}

std::string GoEvents::text() const {
  std::string text;
  for (const auto& [package, output] : by_package_) {
    // Go names a package only when its first benchmark has a result.
    if (!package.empty()) text += "pkg: " + package + '\n';
    text += output + '\n';
  }
  return text;
}

}  // namespace benchgate
