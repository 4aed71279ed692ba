#include "core/system/secrets.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <mutex>

#include <sys/prctl.h>
#include <unistd.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

using Variables = std::map<std::string, std::string>;

constexpr std::array credential_names{"GITHUB_TOKEN",
                                      "GH_TOKEN",
                                      "GH_ENTERPRISE_TOKEN",
                                      "GITHUB_ENTERPRISE_TOKEN",
                                      "GITEA_TOKEN",
                                      "BENCHGATE_TOKEN",
                                      "ACTIONS_RUNTIME_TOKEN",
                                      "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
                                      "CI_JOB_TOKEN",
                                      "CI_JOB_JWT",
                                      "CI_JOB_JWT_V2",
                                      "CI_DEPLOY_PASSWORD",
                                      "BUILDKITE_AGENT_TOKEN",
                                      "BUILDKITE_AGENT_ACCESS_TOKEN",
                                      "BUILDKITE_AGENT_JOB_API_TOKEN"};

/// A shorter value would be found by chance in names and figures.
constexpr std::size_t shortest_secret = 6;

std::atomic<bool> withholds_all = false;
std::mutex remembered_turn;
Variables remembered;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_setting(const std::string& value) {
  constexpr std::size_t most_digits = 8;
  return value.empty() || (value.size() <= most_digits && parse_number(value)) ||
         is_one_of(lower_case(value),
                   {"true", "false", "yes", "no", "on", "off", "none", "enabled", "disabled"});
}

/// Pip, git and curl print a URL with its password when they cannot reach it.
void mask_passwords(std::string& text) {
  std::string masked;
  std::size_t copied = 0;
  for (std::size_t at = text.find("://"); at != std::string::npos; at = text.find("://", at)) {
    at += 3;
    const std::string_view rest = std::string_view(text).substr(at);
    const std::string_view authority = rest.substr(0, rest.find_first_of("/ \t\r\n\"\\<>"));
    const std::size_t host = authority.rfind('@');
    if (host == std::string_view::npos) continue;
    // A forge takes a token in the place of a user's name.
    constexpr std::size_t shortest_token = 20;
    const std::size_t colon = authority.find(':');
    if (colon > host && host < shortest_token) continue;
    masked.append(text, copied, at + (colon < host ? colon + 1 : 0) - copied).append("***");
    copied = at + host;
  }
  if (copied > 0) text = masked.append(text, copied);
}

bool is_plain_word(std::string_view secret) {
  constexpr std::size_t longest_word = 10;
  return secret.size() <= longest_word &&
         std::ranges::all_of(secret, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::string mask(std::string text, bool spares_words) {
  std::vector<std::string> secrets;
  const auto add = [&](const Variables& variables) {
    for (const auto& [name, value] : variables) {
      if (!looks_secret(name, value)) continue;
      // A private key may be printed a line at a time.
      for (const std::string& line : split(value, '\n')) {
        if (trim(line).size() >= shortest_secret && !(spares_words && is_plain_word(trim(line))))
          secrets.emplace_back(trim(line));
      }
    }
  };
  add(process_variables());
  {
    const std::scoped_lock own_turn(remembered_turn);
    add(remembered);
  }
  // One secret may hold another.
  std::ranges::sort(secrets, std::greater{}, &std::string::size);
  for (const std::string& secret : secrets) {
    if (text.find(secret) != std::string::npos) text = replace_all(std::move(text), secret, "***");
  }
  mask_passwords(text);
  return text;
}

}  // namespace

bool looks_secret(const std::string& name, const std::string& value) {
  if (is_setting(value)) return false;
  std::string plain = lower_case(name);
  std::ranges::replace_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const std::vector<std::string> words = split(plain, '_');
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const char* ending : {"token", "secret", "secrets", "password", "passwd", "passphrase", "credential",
                               "credentials", "apikey", "accesskey", "privatekey"}) {
      if (words[i].ends_with(ending)) return true;
    }
    if (i > 0 && words[i] == "key" &&
        is_one_of(words[i - 1], {"api", "access", "private", "ssh", "gpg", "signing", "deploy", "license"}))
      return true;
  }
  if (words.size() < 2) return false;
  if (is_one_of(words.back(), {"pass", "pwd", "pat", "auth", "jwt", "dsn", "cookie", "webhook"}) ||
      plain.ends_with("_webhook_url") || plain.ends_with("_connection_string") ||
      plain.ends_with("_auth_config"))
    return true;
  // Other keys, such as BUILDKITE_STEP_KEY, are mostly plain names.
  constexpr std::size_t shortest_key = 16;
  return words.back() == "key" && value.size() >= shortest_key &&
         value.find_first_of("0123456789") != std::string::npos;
}

Variables own_credentials() {
  const Variables all = process_variables();
  Variables own;
  for (const char* name : credential_names) {
    const auto found = all.find(name);
    if (found == all.end() || found->second.empty()) continue;
    own.insert(*found);
    const std::string_view token = trim(found->second);
    for (const auto& variable : all) {
      if (token.size() >= shortest_secret + 2 && variable.second.find(token) != std::string::npos)
        own.insert(variable);
    }
  }
  return own;
}

void withhold_all_secrets() {
  withholds_all = true;
}

Variables withheld_variables() {
  Variables withheld = own_credentials();
  for (const auto& [name, value] : withholds_all ? process_variables() : Variables{}) {
    if (looks_secret(name, value)) withheld.emplace(name, value);
  }
  // Otherwise /proc would show them to the same user's processes.
  if (!withheld.empty()) ::prctl(PR_SET_DUMPABLE, 0);
  return withheld;
}

Variables passed_secrets(const std::vector<std::string>& pass_env) {
  if (pass_env.empty()) return {};
  Variables passed = withheld_variables();
  const Variables own = own_credentials();
  std::erase_if(passed, [&](const auto& variable) {
    return own.contains(variable.first) || std::ranges::count(pass_env, variable.first) == 0;
  });
  return passed;
}

void remember_secrets(const Variables& variables) {
  const std::scoped_lock own_turn(remembered_turn);
  remembered.insert(variables.begin(), variables.end());
}

std::string mask_secrets(std::string text) {
  return mask(std::move(text), false);
}

std::string mask_results(std::string text) {
  return mask(std::move(text), true);
}

}  // namespace benchgate
