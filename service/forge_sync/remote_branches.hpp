#pragma once

#include <map>
#include <string>

#include "jobs/mirror.hpp"

namespace benchgate {

struct RemoteBranches {
  std::string default_branch;
  std::string tip;
  std::map<std::string, std::string> merge_queue;
};

/// From git, which costs none of the API's allowance.
RemoteBranches list_branches(const Mirror& mirror);

}  // namespace benchgate
