#include "core/config/project_config.hpp"
#include "samples.hpp"
#include "settings/settings.hpp"

namespace benchgate::test {
namespace {

const std::string minimal_suite = "[[suite]]\nname = \"k\"\nrun = \"bench\"\n";

std::string project_error(const std::string& text) {
  return complaint([&] { parse_project(text, "benchgate.toml"); });
}

TEST(ProjectConfig, ReadsEveryKindOfTable) {
  const Project project = parse_project(R"(
    fail_on = ["incomplete"]
    [[suite]]
    name = "cub"
    each = ["scan", "a b"]
    run = "bin/{target}"
    paths = ["src/{target}/**"]
    budget = "90s"
    mode = "single"
    [[rule]]
    match = "latency/*"
    threshold = "125%"
    [[rename]]
    from = "a/*"
    to = "b/*")",
                                        "benchgate.toml");
  ASSERT_EQ(project.suites.size(), 2U);
  EXPECT_EQ(project.suites[0].name, "cub/scan");
  EXPECT_EQ(project.suites[1].run, "bin/'a b'");
  EXPECT_THAT(project.suites[0].paths, ElementsAre("src/scan/**"));
  EXPECT_EQ(project.suites[0].budget.count(), 90);
  EXPECT_THAT(project.policy.fail_on, ElementsAre(ReportVerdict::incomplete));
  EXPECT_THAT(new_names(project.policy.renames, "a/x"), ElementsAre("b/x"));
  EXPECT_THAT(project.warnings,
              ElementsAre(AllOf(HasSubstr("benchgate.toml:12"), HasSubstr("write \"25%\""))));
}

TEST(ProjectConfig, MistakesGetTheirLineAndTheLikelyFix) {
  EXPECT_EQ(project_error(minimal_suite + "biuld = \"make\""),
            R"(benchgate.toml:4: unknown key "biuld"; did you mean "build"?)");
  EXPECT_EQ(project_error("[[rule]]\nthreshold = 5"),
            R"(benchgate.toml:2: threshold must be a string, as in threshold = "5%")");
  EXPECT_THAT(project_error(minimal_suite + "paths = \"src\""),
              HasSubstr(R"(:4: paths must be a list of strings, as in paths = ["src"])"));
  EXPECT_THAT(project_error(minimal_suite + "mode = \"singel\""), HasSubstr(R"(did you mean "single"?)"));
  EXPECT_THAT(project_error(minimal_suite + "fail_on = []"), HasSubstr("to the top of the file"));
  EXPECT_THAT(project_error(minimal_suite + minimal_suite), HasSubstr(":5: there is already a suite"));
  EXPECT_THAT(project_error("[suite]\nname = \"k\""), HasSubstr("[[suite]]"));
  EXPECT_THAT(project_error("\n[[suite]]\nname = \"k\""), HasSubstr(":2: run is required"));
  EXPECT_THAT(project_error("[[suite]]\nname = kernels"), AllOf(HasSubstr(":2:"), HasSubstr("quotes")));
  EXPECT_THAT(project_error("[[rename]]\nfrom = \"a/*\"\nto = \"b\""), HasSubstr("same number of stars"));
}

class ServerConfig : public ::testing::Test {
 protected:
  Settings load(const std::string& top, const std::string& tables,
                const std::string& secret = "secret\n") const {
    write_file_atomically(folder.path() / "secret", secret);
    write_file_atomically(
        folder.path() / "server.toml",
        top + "\ndata_dir = \"data\"\n[github]\ntoken_file = \"secret\"\nwebhook_secret_file = \"secret\"\n" +
            tables);
    return settings_from_file(folder.path() / "server.toml");
  }

  TemporaryFolder folder;
  std::string repository = "[[repository]]\nname = \"acme/kernels\"\n";
};

TEST_F(ServerConfig, HasDefaultsAndResolvesPathsFromItsFolder) {
  const Settings settings = load("", "api_url = \"http://127.0.0.1:1/api/v3/\"\n" + repository);
  EXPECT_EQ(settings.data_folder, folder.path() / "data");
  EXPECT_EQ(settings.forge->access.token, "secret");
  EXPECT_EQ(settings.find_repository("Acme/Kernels")->clone_url, "http://127.0.0.1:1/acme/kernels.git");
  EXPECT_FALSE(settings.repositories.at(0).is_public);
  EXPECT_EQ(load("", repository + "clone_url = \"git@host:a/b\"").repositories.at(0).clone_url,
            "git@host:a/b");
}

TEST_F(ServerConfig, RefusesWhatWouldBeUnsafe) {
  EXPECT_THAT(complaint([&] { load("", repository, "\n"); }), HasSubstr("must hold one line"));
  EXPECT_THAT(complaint([&] { load("", "[[repository]]\nname = \"../x\""); }),
              HasSubstr("server.toml:7: name must be OWNER/NAME"));
  EXPECT_THAT(complaint([&] { load("", repository + "public = \"no\""); }),
              HasSubstr(":8: public must be true or false"));
  EXPECT_THAT(complaint([&] { load("listen = \"8080\"", repository); }),
              HasSubstr(":1: \"8080\" is not an IP address"));
}

}  // namespace
}  // namespace benchgate::test
