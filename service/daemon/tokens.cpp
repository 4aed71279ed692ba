#include "daemon/tokens.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/system/program_main.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "daemon/serve.hpp"
#include "reporting/render/table.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate {

void print_new_token(const Settings& settings, const std::string& repository, store::Scope scope,
                     const std::string& label) {
  store::Database database = open_database(settings);
  const auto known = store::list_repositories(database);
  const auto chosen =
      repository.empty() && known.size() == 1 ? known.front() : store::find_repository(database, repository);
  if (!chosen) {
    std::vector<std::string_view> names(known.size());
    std::ranges::transform(known, names.begin(), &store::Repository::name);
    throw InputError(repository.empty() ? fmt::format("name the repository: {}", fmt::join(names, ", "))
                                        : unknown_choice("repository", repository, names));
  }
  print_result(store::create_token(database, chosen->id, scope, label) + '\n');
  fmt::print(stderr, "This token can {} {}. It will not be shown again.\n",
             scope == store::Scope::write ? "read and write" : "read", chosen->name);
}

void print_tokens(const Settings& settings) {
  Table table{{{"Id"}, {"Repository"}, {"Scope"}, {"State"}, {"Created"}, {"Label"}}};
  for (const store::Token& token : store::list_tokens(open_database(settings))) {
    table.rows.push_back({{std::to_string(token.id), token.repository, std::string(name_of(token.scope)),
                           token.revoked ? "revoked" : "active", timestamp(token.created_at), token.label}});
  }
  print_result(terminal_table(table, {}));
}

void revoke_token(const Settings& settings, store::Id id) {
  store::Database database = open_database(settings);
  if (!store::revoke_token(database, id))
    throw InputError(fmt::format("there is no token {}; see token list", id));
}

}  // namespace benchgate
