#include <gmock/gmock.h>

#include "core/util/error.hpp"
#include "forge_sync/command_text.hpp"
#include "jobs/submodules.hpp"
#include "reporting/forge/remote_url.hpp"

namespace benchgate::test {
namespace {

TEST(CommentCommands, OnlyAnUneditedFirstLineCounts) {
  const auto line_of = [](const std::string& text, bool edited = false) {
    return command_in({1, 1, "user", text, edited}).value_or(Comment{}).text;
  };
  EXPECT_EQ(line_of(" /benchgate\trun\r\nplease"), "/benchgate run");
  EXPECT_EQ(line_of("/benchgate run", true), "");
  for (const char* text : {"> /benchgate run", "try\n/benchgate run", "/benchgater run", ""})
    EXPECT_EQ(line_of(text), "") << text;
}

TEST(CommentCommands, QuotesGroupAndNothingElseIsSpecial) {
  const CommentCommand run =
      parse_command(R"(/benchgate run `ABCDEF1` --filter "shared array/*" --suite=$(id) --filter a\*;b)");
  EXPECT_EQ(run.commit, "abcdef1");
  EXPECT_THAT(run.filters, testing::ElementsAre("shared array/*", R"(a\*;b)"));
  EXPECT_THAT(run.suites, testing::ElementsAre("$(id)"));
  EXPECT_EQ(parse_command("/benchgate accept abcdef1 it's worth it").reason, "it's worth it");
}

TEST(CommentCommands, MistakesAreRefused) {
  for (const std::string rest :
       {"", "walk", "run main", "run abc", "run --upload-pack=x", "run --suite", "run --filter 'a",
        "run abcdef1 abcdef2", "accept abcdef1", "accept because", "cancel now"})
    EXPECT_THROW(parse_command("/benchgate " + rest), InputError) << rest;
}

std::string resolved(const std::string& url) {
  return plain_submodule_url(url, "https://forge.example/acme/kernels.git", "https://forge.example");
}

TEST(SubmoduleUrls, UsualFormsMeanTheSamePlace) {
  for (const char* url : {"../lib.git", "../../acme/lib.git", "git@forge.example:acme/lib.git",
                          "ssh://git@forge.example/acme/lib.git", "https://forge.example/acme/lib.git/"})
    EXPECT_EQ(resolved(url), "https://forge.example/acme/lib.git") << url;
}

TEST(SubmoduleUrls, SshFindsAForgeWithAPortAndAPath) {
  EXPECT_EQ(plain_submodule_url("git@forge.example:acme/lib.git", "", "https://Forge.example:8443/git"),
            "https://Forge.example:8443/git/acme/lib.git");
}

TEST(CloneUrls, NoMessageRepeatsThePassword) {
  for (const std::string password : {"made-up", "made%2Fup", "made@up", "made/up", "12/made-up", "made up"}) {
    const std::string url = "https://robot:" + password + "@forge.example/acme/lib.git";
    EXPECT_THAT(without_credentials("cannot reach " + url, url),
                testing::MatchesRegex("cannot reach (https://)?forge.example/acme/lib.git"))
        << password;
  }
  for (const std::string url :
       {"/srv/lib@2.git", "git@forge.example:acme/lib.git", "https://forge.example/lib"})
    EXPECT_EQ(without_credentials(url, url), url);
}

TEST(SubmoduleUrls, DisguisedOnesAreRefused) {
  for (const char* url : {"https://forge.example/acme/../other/lib", "https://forge.example/acme/%2e%2e/lib",
                          "--upload-pack=x", "https://forge.example@other.example/acme/lib", "ext::sh",
                          "../lib?x=/", "../a\nb", "../lib/../../other/lib", ""})
    EXPECT_EQ(resolved(url), "") << url;
}

}  // namespace
}  // namespace benchgate::test
