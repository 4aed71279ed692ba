#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/formats/json_view.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/model/result.hpp"

namespace benchgate {

/// One outcome, as `go test` printed it.
struct GoLine {
  std::string package;
  /// With the count of CPUs at its end, if it has one.
  std::string name;
  Status status = Status::ok;
  std::string message;
  /// Each value, and its unit.
  std::vector<std::pair<std::string, std::string>> figures;
};

struct GoOutput {
  std::vector<GoLine> lines;
  /// From lines such as "Unit hits/op better=higher".
  std::map<std::string, Better> directions;
};

/// Finds the outcomes among whatever the benchmarks printed. Throws InputError if one is incomplete.
GoOutput parse_go_output(const Lines& lines);

/// Puts together what `go test` would have printed without -json.
class GoEvents {
 public:
  static bool is_event(JsonView document) {
    return document["Action"].exists() && (document["Package"].exists() || document["Output"].exists());
  }

  void add(JsonView event);
  std::string text() const;

 private:
  /// Packages run side by side, and a line may come in several events.
  std::map<std::string, std::string> by_package_;
};

}  // namespace benchgate
