#pragma once

#include <map>
#include <set>

#include "api/routes.hpp"
#include "core/model/change.hpp"
#include "core/model/regression.hpp"

namespace benchgate::api {

/// The culprits that the server's bisects have found. Every route takes its blame from here.
class Blame {
 public:
  explicit Blame(const Call& call);

  /// Those of a slowdown that this commit's run saw, if they are earlier commits. Oldest first.
  std::vector<std::string> culprits(const store::Benchmark& benchmark,
                                    const store::Measurement& commit) const;

  /// With a change for each culprit in place of the wider one.
  std::vector<Change> narrowed(std::span<const Change> changes) const;

 private:
  struct Finding {
    Commit culprit;
    std::string parent;
    store::Id run = 0;
    Sides<double> level;
  };

  std::vector<Finding> within(const BenchmarkId& id, const Sides<std::string>& range) const;

  const Call& call_;
  std::map<BenchmarkId, std::vector<Finding>> findings_;
  /// Benchmarks, each with the commit at which it was defined anew.
  std::set<std::pair<BenchmarkId, std::string>> redefined_;
};

}  // namespace benchgate::api
