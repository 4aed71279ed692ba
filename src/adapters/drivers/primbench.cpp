#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"

namespace benchgate {
namespace {

Flags primbench_output_flags(const Program& program) {
  if (program.names_out_file) return {};
  // The user's own file is left to them.
  return {program.command.sets("--json-out") ? "--csv-out" : "--json-out", program.out_file};
}

class PrimbenchDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::primbench; }

  bool wrote_help(std::string_view text) const override {
    return text.find("--noise-timeout-secs") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    // primbench refuses a timeout below the minimum, so neither is set without the other.
    if (user.sets_any({"--min-secs", "--noise-timeout-secs"})) return {};
    // Its window of ten batches of 10 ms takes 0.1 s to fill.
    return {{"--min-secs", "0.1", "--noise-timeout-secs", "0.3"}};
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    return Launch{program.command.with(flags + Flags{"--dry", "--json-out", program.probe_file()})};
  }

  std::optional<Launch> listing(const Program& program) const override { return whole(program, {"--dry"}); }

  Launch whole(const Program& program, const Flags& flags) const override {
    return {program.command.with(flags + primbench_output_flags(program))};
  }

  bool can_narrow(const Program& program) const override { return program.command.args_placeholders() <= 1; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    std::vector<Launch> launches;
    // The last filter wins, and the names were all within the user's own.
    for (const std::string& pattern : patterns_for(own_names(subset.wanted)))
      launches.push_back(whole(program, flags + Flags{"--filter", pattern}));
    return launches;
  }
};

}  // namespace

const Driver& primbench_driver() {
  static const PrimbenchDriver driver;
  return driver;
}

}  // namespace benchgate
