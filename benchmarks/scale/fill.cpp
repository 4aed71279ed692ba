// Fills a database with a default branch's history, a commit at a time, as it is once its runs are pruned.
//
//   fill-database FILE COMMITS BENCHMARKS

#include <cmath>
#include <random>

#include <SQLiteCpp/Database.h>
#include <fmt/core.h>

#include "core/system/crypto.hpp"
#include "core/system/program_main.hpp"
#include "core/util/error.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/repositories.hpp"
#include "reporting/store/results.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

std::string commit_id(int depth) {
  return sha256_hex(std::to_string(depth)).substr(0, 40);
}

class Timings {
 public:
  explicit Timings(std::size_t benchmarks) : levels_(benchmarks), rows_(benchmarks) {
    for (std::size_t i = 0; i < benchmarks; ++i) {
      levels_[i] = std::lognormal_distribution(10.0, 2.0)(random_);
      rows_[i].id = {"kernels", fmt::format("family {}/type {}/size={}", i / 50, i / 10 % 5, 1024 << i % 10)};
    }
  }

  /// With 1% of noise, and a lasting step in about one commit of two.
  const std::vector<Row>& next() {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const bool steps = std::bernoulli_distribution(0.5 / double(rows_.size()))(random_);
      const double step = !steps ? 1 : std::bernoulli_distribution()(random_) ? 1.1 : 1 / 1.1;
      const double ratio = step * noise_(random_);
      rows_[i].value.current = (levels_[i] *= step) * noise_(random_);
      rows_[i].ratio = ratio;
      rows_[i].interval = {ratio / 1.012, ratio * 1.012};
      rows_[i].verdict = !steps ? Verdict::unchanged : step > 1 ? Verdict::regressed : Verdict::improved;
    }
    return rows_;
  }

 private:
  std::mt19937 random_{1};
  std::lognormal_distribution<double> noise_{0, 0.01};
  std::vector<double> levels_;
  std::vector<Row> rows_;
};

void fill(const std::string& file, int commits, std::size_t benchmarks) {
  store::Database database(file, store::Database::Open::create);
  database.sqlite().exec("PRAGMA cache_size = -1000000");
  const store::Id repository = store::ensure_repository(database, "acme/kernels").id;
  Timings timings(benchmarks);
  database.write([&] {
    for (int depth = 0; depth < commits; ++depth) {
      const Commit commit{commit_id(depth),
                          {commit_id(depth - 1)},
                          fmt::format("Change number {} of the kernels", depth),
                          1'700'000'000 + (3600LL * depth),
                          depth};
      store::set_mainline(database, repository, "main", {&commit, 1});
      Report report{.testbed = {"h100", "NVIDIA H100"}, .revision = {{commit.parents.front()}, {commit.id}}};
      const store::Id run = store::add_run(database, repository, std::nullopt, report);
      report.rows = timings.next();
      store::add_to_history(database, repository, run, report);
    }
    store::prune_runs(database, INT64_MAX);
  });
}

}  // namespace
}  // namespace benchgate

int main(int argc, char** argv) {
  return benchgate::run_main("fill-database", [&] {
    if (argc != 4) throw benchgate::InputError("usage: fill-database FILE COMMITS BENCHMARKS");
    benchgate::fill(argv[1], std::stoi(argv[2]), std::stoul(argv[3]));
    return 0;
  });
}
