#include "benchmarks/suite/family.hpp"

namespace benchgate::suite {

const Family shared_array_family(default_suite, [] {
  for (const ArrayFamily::Add add : ArrayFamily::all()) add({"shared array/", Storage::shared});
});

}  // namespace benchgate::suite
