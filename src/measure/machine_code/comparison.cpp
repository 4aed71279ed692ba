#include "measure/machine_code/comparison.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/line_diff.hpp"
#include "measure/machine_code/names.hpp"

namespace benchgate::machine_code {
namespace {

using KernelPair = Sides<const Kernel*>;

/// The code with parameters numbered among those that it reads, so that an unused one moves none of them.
std::string with_ranked_parameters(const Kernel& kernel) {
  constexpr std::string_view marker = "param[";
  const auto start_of = [&](std::uint64_t offset) {
    const auto next = std::ranges::upper_bound(kernel.parameter_offsets, offset);
    return next == kernel.parameter_offsets.begin() ? 0 : *std::prev(next);
  };
  const auto offset_at = [](std::string_view text) { return leading_hex(text.substr(0, 20)); };
  std::map<std::uint64_t, std::size_t> ranks;
  for (std::string_view rest = kernel.code; !(rest = after(rest, marker)).empty();)
    ranks[start_of(offset_at(rest))] = 0;
  std::size_t count = 0;
  for (auto& [start, rank] : ranks) rank = count++;

  std::string code;
  std::string_view rest = kernel.code;
  for (auto at = rest.find(marker); at != std::string_view::npos; at = rest.find(marker)) {
    const std::uint64_t offset = offset_at(rest.substr(at + marker.size()));
    code += fmt::format("{}param{}[{:#x}]", rest.substr(0, at), ranks[start_of(offset)],
                        offset - start_of(offset));
    rest = after(rest.substr(at), "]");
  }
  return code.append(rest);
}

/// All that makes two kernels the same, given their code in one form or the other.
std::string identity_of(const Kernel& kernel, std::string_view code) {
  const KernelResources& used = kernel.resources;
  return fmt::format("{:x} {} {:x} {} {} {}", digest(code), code.size(), kernel.schedule, used.registers,
                     used.shared_bytes, used.stack_bytes);
}

std::string exact_key(const Kernel& kernel) {
  return kernel.name + '\n' + identity_of(kernel, kernel.code);
}

/// Takes kernels off both sides in pairs, by one key after another.
class Pairing {
 public:
  explicit Pairing(const Sides<std::vector<const Kernel*>>& kernels) {
    // Every source file that uses a template has its own copy of the kernel.
    for (const Side side : both_sides) {
      std::set<std::string> seen;
      std::ranges::copy_if(kernels[side], std::back_inserter(left_[side]), [&](const Kernel* kernel) {
        return seen.insert(kernel->architecture + '\n' + exact_key(*kernel)).second;
      });
    }
  }

  enum class Ties { in_order, unpaired };

  template <typename Key>
  std::vector<KernelPair> take(Key key_of, Ties ties = Ties::in_order) {
    std::map<std::pair<std::string, std::string>, Sides<std::vector<const Kernel*>>> groups;
    for (const Side side : both_sides) {
      for (const Kernel* kernel : std::exchange(left_[side], {}))
        groups[{kernel->architecture, key_of(*kernel)}][side].push_back(kernel);
    }
    std::vector<KernelPair> pairs;
    for (const auto& [key, group] : groups) {
      const bool is_tie = group.previous.size() > 1 || group.current.size() > 1;
      const std::size_t count =
          is_tie && ties == Ties::unpaired ? 0 : std::min(group.previous.size(), group.current.size());
      for (std::size_t i = 0; i < count; ++i) pairs.push_back({group.previous[i], group.current[i]});
      for (const Side side : both_sides)
        left_[side].insert(left_[side].end(), group[side].begin() + std::ptrdiff_t(count), group[side].end());
    }
    return pairs;
  }

  const Sides<std::vector<const Kernel*>>& left() const { return left_; }

 private:
  Sides<std::vector<const Kernel*>> left_;
};

bool has_other_signature(const KernelPair& pair) {
  return pair.previous->name != pair.current->name ||
         pair.previous->parameter_offsets != pair.current->parameter_offsets;
}

std::string ranked_identity(const Kernel& kernel) {
  return identity_of(kernel, with_ranked_parameters(kernel));
}

KernelStatus status_of(const KernelPair& pair) {
  const auto& [previous, current] = pair;
  if (previous == nullptr) return KernelStatus::added;
  if (current == nullptr) return KernelStatus::removed;
  if (!has_other_signature(pair))
    return exact_key(*previous) == exact_key(*current) ? KernelStatus::identical : KernelStatus::changed;
  const bool same = ranked_identity(*previous) == ranked_identity(*current) ||
                    identity_of(*previous, previous->code) == identity_of(*current, current->code);
  return same ? KernelStatus::signature : KernelStatus::changed;
}

std::vector<KernelPair> pair_kernels(const Sides<std::vector<const Kernel*>>& kernels) {
  Pairing pairing(kernels);
  std::vector<KernelPair> pairs;
  const auto add = [&](const std::vector<KernelPair>& more) {
    pairs.insert(pairs.end(), more.begin(), more.end());
  };
  add(pairing.take(exact_key));
  add(pairing.take([](const Kernel& kernel) { return kernel.name; }));
  for (const auto shortened : {without_parameters, without_arguments}) {
    add(pairing.take(
        [&](const Kernel& kernel) { return shortened(kernel.name) + '\n' + ranked_identity(kernel); }));
    add(pairing.take([&](const Kernel& kernel) { return shortened(kernel.name); }, Pairing::Ties::unpaired));
  }
  for (const Kernel* kernel : pairing.left().previous) pairs.push_back({kernel, nullptr});
  for (const Kernel* kernel : pairing.left().current) pairs.push_back({nullptr, kernel});
  return pairs;
}

std::string diff_of(const KernelPair& pair) {
  const auto& [previous, current] = pair;
  std::string diff = has_other_signature(pair)
                         ? unified_diff(with_ranked_parameters(*previous), with_ranked_parameters(*current))
                         : unified_diff(previous->code, current->code);
  if (!diff.empty()) return diff;
  return fmt::format("The instructions are the same, but their {}.\n",
                     previous->schedule != current->schedule ? "scheduling differs" : "resources differ");
}

void add_diff(KernelChange& change, const KernelPair& pair, std::size_t& room) {
  change.diff = room == 0 ? "" : diff_of(pair);
  change.diff_cut = room == 0 || change.diff.size() > room;
  if (change.diff_cut) change.diff.resize(std::string_view(change.diff).substr(0, room).rfind('\n') + 1);
  room = change.diff_cut ? 0 : room - change.diff.size();
}

/// How much a kernel changed, to put those first that most likely explain a slowdown.
auto weight_of(const KernelChange& change) {
  const auto growth = [&](auto figure) {
    return change.status == KernelStatus::changed ? -std::abs(double(figure(*change.resources.current)) -
                                                              double(figure(*change.resources.previous)))
                                                  : 0;
  };
  return std::tuple(change.status,
                    growth([](const auto& used) { return used.spill_bytes.value_or(used.stack_bytes); }),
                    growth([](const auto& used) { return used.registers; }),
                    growth([](const auto& used) { return used.instructions; }), std::string_view(change.name),
                    std::string_view(change.architecture));
}

KernelChange describe_pair(const KernelPair& pair) {
  const Kernel& latest = pair.current != nullptr ? *pair.current : *pair.previous;
  KernelChange change{.name = abbreviate(latest.name, limits::name_bytes),
                      .architecture = latest.architecture,
                      .status = status_of(pair)};
  if (pair.previous != nullptr && pair.previous->name != latest.name)
    change.previous_name = abbreviate(pair.previous->name, limits::name_bytes);
  for (const Side side : both_sides) {
    if (pair[side] != nullptr) change.resources[side] = pair[side]->resources;
  }
  return change;
}

}  // namespace

CodeDiff compare_kernels(const Sides<std::vector<const Kernel*>>& kernels, Room& room) {
  constexpr std::size_t bytes_beside_names = 300;
  std::vector<std::pair<KernelChange, KernelPair>> changes;
  for (const KernelPair& pair : pair_kernels(kernels)) changes.emplace_back(describe_pair(pair), pair);
  std::ranges::stable_sort(changes, {}, [](const auto& entry) { return weight_of(entry.first); });
  CodeDiff diff;
  for (auto& [change, pair] : changes) {
    ++diff.counts[static_cast<std::size_t>(change.status)];
    const std::size_t bytes = change.name.size() + change.previous_name.size() + bytes_beside_names;
    room.list_bytes -= std::min(room.list_bytes, bytes);
    if (room.list_bytes == 0) continue;
    if (change.status == KernelStatus::changed) add_diff(change, pair, room.diff_bytes);
    diff.kernels.push_back(std::move(change));
  }
  return diff;
}

}  // namespace benchgate::machine_code
