#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

// Which of this process's variables its children may have, and which values no report may show.

namespace benchgate {

/// By its name, as with HF_TOKEN. A variable that holds a switch or a small number is a setting.
bool looks_secret(const std::string& name, const std::string& value);

/// benchgate's and the CI system's tokens, and any variable that holds a copy of one. No child inherits them.
std::map<std::string, std::string> own_credentials();

/// From now on, no child inherits any other variable that looks secret either.
void withhold_all_secrets();

/// The variables that children do not inherit.
std::map<std::string, std::string> withheld_variables();

/// Those of the withheld variables that a suite's `pass_env` lets through. It cannot name own credentials.
std::map<std::string, std::string> passed_secrets(const std::vector<std::string>& pass_env);

/// Has `mask_secrets` know the secrets among variables that this process sets for its children.
void remember_secrets(const std::map<std::string, std::string>& variables);

/// Replaces the values of secret variables, and passwords in URLs, with "***".
std::string mask_secrets(std::string text);

/// The same, for text that is yet to be parsed. A password such as "postgres" or "benchmark" stays, since a
/// name or a key may hold that word too. Whatever is quoted from the text as a message needs `mask_secrets`.
std::string mask_results(std::string text);

}  // namespace benchgate
