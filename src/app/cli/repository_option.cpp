#include "app/cli/repository_option.hpp"

#include "app/cli/options.hpp"
#include "core/model/repository_name.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate::cli {

void add_repository_option(CLI::App& command, std::string& repository, const std::string& help) {
  const auto parse = [](const std::string& name) {
    if (!is_repository_name(name)) throw InputError("it must be OWNER/NAME, such as acme/kernels");
    return name;
  };
  add_parsed(command, "--repository", repository, parse, help)->type_name("OWNER/NAME");
}

std::string only_repository_in(const std::string& database) {
  if (!store::is_database_file(database)) return {};
  const auto repositories = store::list_repositories({database, store::Database::Open::create});
  return repositories.size() == 1 ? repositories.front().name : "";
}

}  // namespace benchgate::cli
