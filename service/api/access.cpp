#include "api/access.hpp"

#include "model/text.hpp"

namespace benchgate::api {
namespace {

http::Refusal unauthorised(const std::string& message) {
  return {401, message, {{"WWW-Authenticate", "Bearer"}}};
}

}  // namespace

Access::Access(const http::Request& request, const Settings& settings, const store::Database& database)
    : settings_(settings) {
  constexpr std::string_view scheme = "bearer ";
  const std::string header = request.header("authorization");
  // Other schemes belong to a proxy in front.
  if (!lower_case(header).starts_with(scheme)) return;
  token_ = store::find_token(database, std::string(trim(header.substr(scheme.size()))));
  if (!token_) throw unauthorised("this token is unknown or revoked");
}

bool Access::can_read(const store::Repository& repository) const {
  const RepositorySettings* listed = settings_.find_repository(repository.name);
  return !settings_.forge || (listed != nullptr && listed->is_public) ||
         (token_ && token_->repository_id == repository.id);
}

void Access::require(const std::optional<store::Repository>& repository, store::Scope scope) const {
  const std::string how = "send Authorization: Bearer TOKEN, with one from benchgate-server token create";
  if (!repository || !can_read(*repository)) {
    if (settings_.forge && !token_) throw unauthorised("reading needs a token; " + how);
    throw http::Refusal(404, token_ ? "this token knows no such repository" : "no such repository");
  }
  if (scope == store::Scope::read) return;
  if (!token_) throw unauthorised("writing always needs a token; " + how + " --scope write");
  if (token_->scope != store::Scope::write || token_->repository_id != repository->id) {
    throw http::Refusal(403, "this token may not write to this repository");
  }
}

}  // namespace benchgate::api
