#include "forge_sync/remote_branches.hpp"

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "reporting/forge/payloads.hpp"

namespace benchgate {

RemoteBranches list_branches(const Mirror& mirror) {
  constexpr std::string_view heads = "refs/heads/";
  constexpr std::string_view symbolic = "ref: refs/heads/";
  RemoteBranches branches;
  for (const std::string& line :
       split(mirror.list_remote(fmt::format("{}{}*", heads, queue_branch_prefix)), '\n')) {
    const auto fields = split(line, '\t');
    if (fields.size() != 2) continue;
    if (fields[1] == "HEAD" && fields[0].starts_with(symbolic))
      branches.default_branch = fields[0].substr(symbolic.size());
    if (!is_commit_id(fields[0])) continue;
    if (fields[1] == "HEAD") branches.tip = fields[0];
    if (fields[1].starts_with(heads) && read_queue_branch(fields[1].substr(heads.size())))
      branches.merge_queue[fields[1].substr(heads.size())] = fields[0];
  }
  return branches;
}

}  // namespace benchgate
