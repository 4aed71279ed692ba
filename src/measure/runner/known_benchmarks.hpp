#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/model/result.hpp"

namespace benchgate {

/// Each benchmark that one side has shown, so that a driver can select it, and so that it keeps its name when
/// it runs without its neighbours.
class KnownBenchmarks {
 public:
  /// Gives the results of a narrowed run the names that they have in a whole one.
  void remember(ResultSet& results, bool is_narrowed);
  /// For a side that has never got to the end of a run.
  void borrow_from(const KnownBenchmarks& other);

  /// One for each name, in the order in which they were first reported.
  const std::vector<Result>& all() const { return known_; }
  std::vector<std::string> names() const;
  const Result* find(const std::string& name) const;
  /// Known only from the other side, so this one may well not have them.
  const std::set<std::string>& borrowed() const { return borrowed_; }

 private:
  std::vector<Result> known_;
  std::map<std::string, std::size_t> place_by_name_;
  /// By the name that does not depend on the neighbours, the scope and the ordinal.
  std::map<std::tuple<std::string, std::string, int>, std::string> name_by_identity_;
  std::set<std::string> borrowed_;
};

}  // namespace benchgate
