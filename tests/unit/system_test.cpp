#include <thread>

#include "core/system/bounded_log.hpp"
#include "core/system/crypto.hpp"
#include "core/system/locks.hpp"
#include "core/system/process.hpp"
#include "core/util/text.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

/// A killed process may linger as a zombie where nothing reaps orphans.
bool ends_soon(const std::string& process_id) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    const Completion state =
        run_process(shell_command("cat /proc/" + std::string(trim(process_id)) + "/stat"));
    if (!state.succeeded() || state.output.find(") Z") != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST(Process, KeepsOutputApartFromTheLog) {
  const Completion completion = run_process(shell_command("echo out; echo error >&2; exit 7"));
  EXPECT_EQ(completion.output, "out\n");
  EXPECT_THAT(completion.log, AllOf(HasSubstr("out"), HasSubstr("error")));
  EXPECT_EQ(completion.describe(), "exited with code 7");
  EXPECT_THAT(run_process(shell_command("kill -SEGV $$")).describe(), HasSubstr("crashed (Segmentation"));
}

TEST(Process, ATimeoutEndsChildrenThatIgnoreIt) {
  Command command = shell_command("trap '' TERM; sleep 600 & echo $!; wait");
  command.timeout = Seconds(1);
  command.grace = Seconds(0.05);
  const Completion completion = run_process(command);
  EXPECT_TRUE(completion.timed_out_after);
  EXPECT_TRUE(ends_soon(completion.output));
}

TEST(Process, ABackgroundChildDoesNotHoldUpOrOutliveItsParent) {
  const Completion completion = run_process(shell_command("sleep 600 & echo $!"));
  EXPECT_TRUE(completion.succeeded());
  EXPECT_TRUE(ends_soon(completion.output));
}

TEST(Process, QuotedTextStaysText) {
  const std::string text = "a'b \"$(false)\" `x` \\ * \n;";
  EXPECT_EQ(run_process(shell_command("printf %s " + shell_quote(text))).output, text);
}

TEST(BoundedLog, KeepsTheHeadAndTheTail) {
  BoundedLog log(8);
  for (const char* part : {"ab", "cdef", "ghijklmnopqr", "st"}) log.append(part);
  EXPECT_EQ(log.text(), "abcd\n[12 bytes left out]\nqrst");
}

TEST(Crypto, MatchesGitHubsPublishedSignature) {
  EXPECT_EQ(hmac_sha256_hex("It's a Secret to Everybody", "Hello, World!"),
            "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
}

TEST(Files, ReadingStopsAtTheLimit) {
  EXPECT_THAT(complaint([] { read_file("/dev/zero", limits::mebibyte); }), HasSubstr("limit of 1 MiB"));
}

TEST(Files, AFailedWriteLeavesNoDraft) {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "taken");
  EXPECT_THROW(write_file_atomically(folder.path() / "taken", "text"), std::system_error);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()), 1);
}

class MachineLocks : public ::testing::Test {
 protected:
  class Busy : public std::exception {};

  MachineLocks() { ::setenv("BENCHGATE_LOCK_DIR", folder.path().c_str(), 1); }
  ~MachineLocks() override { ::unsetenv("BENCHGATE_LOCK_DIR"); }

  static void refuse_to_wait() { throw Busy(); }

  TemporaryFolder folder;
};

TEST_F(MachineLocks, BuildsOverlapEachOtherButNoMeasurement) {
  {
    const FileLock first = lock_for_building(refuse_to_wait);
    const FileLock second = lock_for_building(refuse_to_wait);
    EXPECT_THROW(std::ignore = lock_for_measuring({"0"}, refuse_to_wait), Busy);
  }
  const auto measuring = lock_for_measuring({"0"}, refuse_to_wait);
  EXPECT_THROW(std::ignore = lock_for_building(refuse_to_wait), Busy);
}

TEST_F(MachineLocks, EachGpuHasOneUser) {
  const auto first = lock_for_measuring({"0"}, refuse_to_wait);
  EXPECT_NO_THROW(std::ignore = lock_for_measuring({"1", "1"}, refuse_to_wait));
  EXPECT_THROW(std::ignore = lock_for_measuring({"1", "0"}, refuse_to_wait), Busy);
}

}  // namespace
}  // namespace benchgate::test
