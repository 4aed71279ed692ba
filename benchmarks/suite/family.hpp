#pragma once

// Each file of the suite defines a Family or an ArrayFamily, and needs no entry in any list.

#include <functional>
#include <string>
#include <vector>

#include "benchgate/harness.hpp"

namespace benchgate::suite {

/// What runs when there is no --suite flag.
inline constexpr const char* default_suite = "kernels";

/// Benchmarks that are added when --suite names their suite.
struct Family {
  Family(std::string suite, std::function<void()> add);

  static std::vector<const Family*>& all();

  std::string suite;
  std::function<void()> add;
};

/// The array benchmarks in one kind of storage.
struct ArrayGroup {
  std::string prefix;
  Storage storage;

  void add(const std::string& name, std::function<void(Timer&, Storage)> benchmark) const;
};

/// Benchmarks of the default suite that are added once for each ArrayGroup.
struct ArrayFamily {
  using Add = void (*)(const ArrayGroup&);

  explicit ArrayFamily(Add add);

  static std::vector<Add>& all();

 private:
  Family in_device_storage_;
};

}  // namespace benchgate::suite
