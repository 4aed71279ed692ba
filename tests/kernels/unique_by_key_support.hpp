#pragma once

#include "kernels/unique_by_key/unique_by_key.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

template <class T>
std::vector<unsigned char> bytes_of(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const unsigned char*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

/// Runs of 1 to `max_run` equal keys. One byte changes between runs, so comparing part of a key would fail.
template <class Key>
std::vector<Key> random_runs(std::size_t size, std::size_t max_run) {
  std::vector<Key> keys(size);
  Key key{};
  for (std::size_t i = 0; i < size;) {
    reinterpret_cast<unsigned char*>(&key)[random_engine()() % sizeof(Key)] ^= 1 + random_engine()() % 255;
    for (std::size_t run = 1 + random_engine()() % max_run; run > 0 && i < size; --run) keys[i++] = key;
  }
  return keys;
}

template <class Key, class Value>
void expect_unique_matches_host(std::size_t size, std::size_t max_run, std::size_t skew) {
  const std::vector<Key> keys = random_runs<Key>(size, max_run);
  const std::vector<Value> values = random_runs<Value>(size, 1);
  std::vector<Key> expected_keys(size);
  std::vector<Value> expected_values(size);
  std::size_t expected_count = 0;
  unique_by_key<Key, Value>(on_host, {keys.data(), values.data()}, size,
                            {expected_keys.data(), expected_values.data()}, &expected_count);
  expected_keys.resize(expected_count);
  expected_values.resize(expected_count);

  Poisoned<Key> kept_keys(size, skew);
  Poisoned<Value> kept_values(size, skew);
  Poisoned<std::size_t> count(1);
  unique_by_key<Key, Value>(on_device, {Input<Key>(keys, skew).data(), Input<Value>(values, skew).data()},
                            size, {kept_keys.data(), kept_values.data()}, count.data());
  ASSERT_EQ(count.written().front(), expected_count);
  EXPECT_TRUE(matches(bytes_of(kept_keys.written(expected_count)), bytes_of(expected_keys)));
  EXPECT_TRUE(matches(bytes_of(kept_values.written(expected_count)), bytes_of(expected_values)));
}

}  // namespace benchgate::kernels
