#include <iostream>
#include <set>
#include <string_view>

#include "benchmarks/suite/family.hpp"

namespace {

using benchgate::suite::Family;

void print_suites(std::ostream& out) {
  std::set<std::string> names;
  for (const Family* family : Family::all()) names.insert(family->suite);
  out << "--suite=NAME takes one of:";
  for (const std::string& name : names) out << ' ' << name;
  out << ". The default is " << benchgate::suite::default_suite << ".\n";
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::string_view suite_flag = "--suite=";
  std::string_view suite = benchgate::suite::default_suite;
  std::vector<char*> arguments;
  for (int i = 0; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--help") print_suites(std::cout);
    if (argument.rfind(suite_flag, 0) == 0) {
      suite = argument.substr(suite_flag.size());
    } else {
      arguments.push_back(argv[i]);
    }
  }

  bool known = false;
  for (const Family* family : Family::all()) {
    if (family->suite != suite) continue;
    family->add();
    known = true;
  }
  if (!known) {
    std::cerr << argv[0] << ": there is no suite '" << suite << "'. ";
    print_suites(std::cerr);
    return 2;
  }
  return benchgate::run_benchmarks(static_cast<int>(arguments.size()), arguments.data());
}
