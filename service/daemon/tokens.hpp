#pragma once

#include <string>

#include "reporting/store/tokens.hpp"
#include "settings/settings.hpp"

// The token subcommands. They are safe beside a running server, which sees their effect at once.

namespace benchgate {

/// `repository` may be empty when there is only one.
void print_new_token(const Settings& settings, const std::string& repository, store::Scope scope,
                     const std::string& label);
void print_tokens(const Settings& settings);
void revoke_token(const Settings& settings, store::Id id);

}  // namespace benchgate
