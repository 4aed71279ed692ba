#include "machine_code/differ.hpp"

#include <future>

#include <fmt/format.h>

#include "machine_code/disassembly.hpp"
#include "model/text.hpp"

namespace benchgate::machine_code {
namespace {

std::string shown_path(const std::string& file) {
  return abbreviate(printable(file), 300);
}

std::string lack_of_code(const std::set<std::string>& files, Scope scope) {
  if (files.empty())
    return scope == Scope::checkout
               ? "run names no program in the checkout; list the built files under binaries"
               : "the command names no program by its path";
  return "there is no GPU code in " +
         (files.size() == 1 ? shown_path(*files.begin()) : counted(files.size(), "file"));
}

/// Says once what holds for both sides.
void add_gaps(const Sides<std::set<std::string>>& reasons, std::vector<std::string>& gaps) {
  constexpr std::size_t most_gaps = 20;
  for (const Side side : both_sides) {
    for (const std::string& reason : reasons[side]) {
      const bool on_both = reasons.previous.contains(reason) && reasons.current.contains(reason);
      if (gaps.size() >= most_gaps || (on_both && side == Side::current)) continue;
      gaps.push_back(on_both ? reason : fmt::format("on the {} side, {}", name_of(side), reason));
    }
  }
}

void forget_unpaired(CodeDiff& diff) {
  for (const KernelStatus status : {KernelStatus::added, KernelStatus::removed}) {
    std::erase_if(diff.kernels, [&](const KernelChange& kernel) { return kernel.status == status; });
    diff.counts[static_cast<std::size_t>(status)] = 0;
  }
}

}  // namespace

Side Differ::reader_of(Side side, const std::string& file, const Binaries& binaries) const {
  // Outside checkouts, one path is one file.
  return scope_ == Scope::anywhere && binaries.files.current.contains(file) ? Side::current : side;
}

void Differ::read_side(Side side, const Binaries& binaries) {
  std::erase_if(known_[side], [&](const auto& entry) { return !binaries.files[side].contains(entry.first); });
  for (const std::string& file : binaries.files[side]) {
    if (reader_of(side, file, binaries) == side && !known_[side].contains(file))
      known_[side].emplace(file, disassemble(run_[side], file));
  }
}

CodeDiff Differ::compare(const Binaries& binaries) {
  // The disassemblers take nearly all of the time.
  auto previous = std::async(std::launch::async, [&] { read_side(Side::previous, binaries); });
  read_side(Side::current, binaries);
  previous.get();

  Sides<std::vector<const Kernel*>> kernels;
  Sides<std::vector<std::string>> files;
  Sides<std::set<std::string>> reasons;
  bool lacks_code = binaries.unmatched_patterns.empty();
  for (const Side side : both_sides) {
    for (const std::string& file : binaries.files[side]) {
      const Disassembly& disassembly = known_[reader_of(side, file, binaries)].at(file);
      for (const Kernel& kernel : disassembly.kernels) kernels[side].push_back(&kernel);
      if (!disassembly.kernels.empty()) files[side].push_back(shown_path(file));
      if (!disassembly.gap.empty()) reasons[side].insert(shown_path(file) + ": " + disassembly.gap);
    }
    lacks_code = lacks_code && kernels[side].empty() && reasons[side].empty();
    if (kernels[side].empty() && reasons[side].empty())
      reasons[side].insert(lack_of_code(binaries.files[side], scope_));
  }
  CodeDiff diff = compare_kernels(kernels, room_);
  diff.files = files;
  diff.lacks_code = lacks_code;
  add_gaps(reasons, diff.gaps);
  if (!diff.gaps.empty()) forget_unpaired(diff);
  for (const std::string& pattern : binaries.unmatched_patterns)
    diff.gaps.push_back(fmt::format(R"(no file matches "{}" in binaries)", shown_path(pattern)));
  return diff;
}

}  // namespace benchgate::machine_code
