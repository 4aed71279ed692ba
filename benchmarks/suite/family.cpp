#include "benchmarks/suite/family.hpp"

#include <utility>

namespace benchgate::suite {

Family::Family(std::string suite, std::function<void()> add) : suite(std::move(suite)), add(std::move(add)) {
  all().push_back(this);
}

std::vector<const Family*>& Family::all() {
  static std::vector<const Family*> families;
  return families;
}

void ArrayGroup::add(const std::string& name, std::function<void(Timer&, Storage)> benchmark) const {
  add_benchmark(prefix + name, [benchmark = std::move(benchmark), where = storage](Timer& timer) {
    benchmark(timer, where);
  });
}

ArrayFamily::ArrayFamily(Add add)
    : in_device_storage_(default_suite, [add] { add({"array/", Storage::device}); }) {
  all().push_back(add);
}

std::vector<ArrayFamily::Add>& ArrayFamily::all() {
  static std::vector<Add> families;
  return families;
}

}  // namespace benchgate::suite
