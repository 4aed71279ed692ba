#include "reporting/render/kernel_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

struct KernelName {
  std::string full;
  std::string function;
  std::vector<std::string> arguments;

  std::string argument(std::size_t position) const {
    return position < arguments.size() ? arguments[position] : "";
  }

  std::string with(const std::set<std::size_t>& positions) const {
    std::vector<std::string> shown;
    for (const std::size_t position : positions) {
      if (position < arguments.size()) shown.emplace_back(trim(arguments[position]));
    }
    return shown.empty() ? function : fmt::format("{}<{}>", function, fmt::join(shown, ", "));
  }
};

/// PyTorch has a few generic kernels, which get their operation as a template argument. Empty for any other.
std::string operation_in(std::string_view full) {
  if (!full.starts_with("at::native::") || full.find('<') == std::string_view::npos) return {};
  constexpr auto wrappers = std::to_array<std::string_view>(
      {"gpu_kernel", "BinaryFunctor", "AUnaryFunctor", "BUnaryFunctor", "opmath_", "TensorIterator"});
  constexpr auto signs =
      std::to_array<std::string_view>({"unctor", "Ops", "_kernel", "Kernel", "_cuda", "Epilogue"});
  std::string word;
  for (const char c : full.substr(full.find('<'))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      word += c;
      continue;
    }
    if (std::ranges::any_of(signs,
                            [&](std::string_view sign) { return word.find(sign) != std::string::npos; }) &&
        std::ranges::none_of(wrappers, [&](std::string_view wrapper) { return word.starts_with(wrapper); }))
      return word;
    word.clear();
  }
  return {};
}

KernelName parse_kernel_name(const std::string& full) {
  KernelName name{full};
  int depth = 0;
  for (const char c : full) {
    if (c == '(' && depth == 0 && !name.function.empty()) break;
    if (c == '>' || c == ')') depth = std::max(0, depth - 1);
    std::string& text = depth == 0 || name.arguments.empty() ? name.function : name.arguments.back();
    if ((c == '<' && depth == 0) || (c == ',' && depth == 1)) {
      name.arguments.emplace_back();
    } else if (depth > 0 || c != '>') {
      text += c;
      const std::size_t start = text.find_last_of("<>(){} ,") + 1;
      if (text.ends_with("::") && start + 2 < text.size()) text.erase(start);
    }
    if (c == '<' || c == '(') ++depth;
  }
  if (const std::string operation = operation_in(full); !operation.empty())
    name.function += '[' + operation + ']';
  return name;
}

/// The shortest are tried first, since a long policy often only repeats the types that follow it.
std::set<std::size_t> telling_positions(const std::vector<KernelName>& group) {
  constexpr std::size_t most_arguments = 64;
  std::vector<std::size_t> lengths;
  for (const KernelName& name : group) {
    lengths.resize(std::max(lengths.size(), std::min(name.arguments.size(), most_arguments)));
    for (std::size_t i = 0; i < lengths.size(); ++i)
      lengths[i] = std::max(lengths[i], name.argument(i).size());
  }
  std::vector<std::size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t position) { return lengths[position]; });
  std::set<std::size_t> chosen;
  std::size_t distinct = 1;
  for (const std::size_t position : order) {
    if (distinct == group.size()) break;
    chosen.insert(position);
    std::set<std::string> texts;
    for (const KernelName& name : group) texts.insert(name.with(chosen));
    if (texts.size() <= distinct) chosen.erase(position);
    distinct = std::max(distinct, texts.size());
  }
  return chosen;
}

}  // namespace

std::map<std::string, std::string> short_kernel_names(const std::set<std::string>& names) {
  constexpr std::size_t longest = 80;
  std::map<std::string, std::vector<KernelName>> groups;
  for (const std::string& full : names) {
    KernelName name = parse_kernel_name(full);
    groups[name.function].push_back(std::move(name));
  }
  std::map<std::string, std::string> shortened;
  std::map<std::string, int> uses;
  for (const auto& [function, group] : groups) {
    const std::set<std::size_t> positions = telling_positions(group);
    for (const KernelName& name : group) {
      const std::string text = abbreviate(name.with(positions), longest);
      const int use = ++uses[text];
      shortened[name.full] = use == 1 ? text : fmt::format("{} #{}", text, use);
    }
  }
  return shortened;
}

}  // namespace benchgate
