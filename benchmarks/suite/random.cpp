#include "kernels/random/random.hpp"

#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"

namespace benchgate::suite {
namespace {

/// Adds `name` into a new array, and `name!` into one that exists.
template <class T, class Draw>
void add_random(const ArrayGroup& group, const std::string& name, const std::string& type, Draw draw) {
  group.add("random/" + name + "/" + type, [draw](Timer& timer, Storage storage) {
    timer.set_bytes(matrix_size * sizeof(T));
    timer.on_host([&] {
      draw(Buffer<T>(matrix_size, storage).data());
      synchronize();
    });
  });
  group.add("random/" + name + "!/" + type, [draw](Timer& timer, Storage storage) {
    Buffer<T> out(matrix_size, storage);
    timer.set_bytes(out.bytes());
    timer.on_device([&] { draw(out.data()); });
  });
}

}  // namespace

const ArrayFamily random_family([](const ArrayGroup& group) {
  const auto uniform = [](auto* out) { kernels::random_uniform(on_device, out, matrix_size); };
  const auto normal = [](float* out) { kernels::random_normal(on_device, out, matrix_size); };
  add_random<float>(group, "rand", "Float32", uniform);
  add_random<std::int64_t>(group, "rand", "Int64", uniform);
  add_random<float>(group, "randn", "Float32", normal);
});

}  // namespace benchgate::suite
