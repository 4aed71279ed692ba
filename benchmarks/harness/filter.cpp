#include "benchmarks/harness/filter.hpp"

#include <array>
#include <stdexcept>

namespace benchgate::detail {

Filter::Filter(const std::string& filter) : negated_(!filter.empty() && filter.front() == '-') {
  const std::string pattern = filter.empty() || filter == "all" ? "." : filter.substr(negated_ ? 1 : 0);
  if (const int error = regcomp(&expression_, pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 128> reason{};
    regerror(error, &expression_, reason.data(), reason.size());
    throw std::invalid_argument(std::string("--benchmark_filter is not a regular expression: ") +
                                reason.data());
  }
}

Filter::~Filter() {
  regfree(&expression_);
}

bool Filter::selects(const std::string& name) const {
  return (regexec(&expression_, name.c_str(), 0, nullptr, 0) == 0) != negated_;
}

}  // namespace benchgate::detail
