#pragma once

#include <map>
#include <string>

#include "core/model/history.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate::cli {

/// Which part of a data.js or a database to use. A name may be left empty where there is only one choice.
struct HistoryRequest {
  std::string file;
  std::string repository;
  std::string testbed;
  std::string suite;
  /// The last commit to include, or a prefix of it; empty for the latest.
  std::string commit;
  std::size_t length = judged_history_length;
  /// Gives each unit that a benchmark of a data.js has had its own series.
  bool keeps_units_apart = false;
};

/// `wanted`, or the only choice if nothing is wanted. Throws InputError, with the choices.
std::string choose(const std::string& what, const std::string& wanted,
                   const std::vector<std::string>& choices, const HistoryRequest& request);

store::Repository chosen_repository(const store::Database& database, const HistoryRequest& request);

/// Each suite's history, or only that of the one that was named. Throws InputError, with the choices.
std::map<std::string, History> read_history(const HistoryRequest& request);

/// The past of `previous`: the one suite that its benchmarks belong to, named as they name theirs, and ending
/// at the commit that was asked for, or else the latest that has exactly these results.
History read_past_of(const ResultSet& previous, const HistoryRequest& request);

}  // namespace benchgate::cli
