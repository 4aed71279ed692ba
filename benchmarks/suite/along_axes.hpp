#pragma once

#include <string>

#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"

namespace benchgate::suite {

/// How many elements a kernel writes.
enum class Output { per_line, per_element };

template <class T, class Kernel>
void add_for_type(const ArrayGroup& group, const std::string& name, Output output, Kernel kernel) {
  const auto add = [&](const char* shape, Axis axis) {
    group.add(name + shape, [=](Timer& timer, Storage storage) {
      const Buffer<T> in = random_input<T>(axis.size(), storage);
      Buffer<T> out(output == Output::per_line ? axis.lines() : axis.size(), storage);
      timer.set_bytes(in.bytes() + out.bytes());
      timer.on_device([&] { kernel(in.data(), out.data(), axis); });
    });
  };
  add("1d", matrix_flat);
  add("dims=1", matrix_dims1);
  add("dims=2", matrix_dims2);
  add("dims=1L", long_dims1);
  add("dims=2L", long_dims2);
}

/// Adds NAME/TYPE/SHAPE for `kernel(in, out, axis)`, in two types and five shapes.
template <class Kernel>
void add_along_axes(const ArrayGroup& group, const std::string& name, Output output, Kernel kernel) {
  add_for_type<float>(group, name + "/Float32/", output, kernel);
  add_for_type<std::int64_t>(group, name + "/Int64/", output, kernel);
}

}  // namespace benchgate::suite
