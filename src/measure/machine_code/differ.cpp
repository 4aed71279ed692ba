#include "measure/machine_code/differ.hpp"

#include <future>
#include <utility>

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate::machine_code {
namespace {

std::string shown_path(const std::string& file) {
  return abbreviate(printable(file), 300);
}

std::string lack_of_code(const std::set<std::string>& files, Scope scope) {
  if (files.empty())
    return scope == Scope::checkout
               ? "run names no compiled program in the checkout, and kernels that it compiles itself are "
                 "compared only if a benchmark changes; list any built files under binaries"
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

/// The tools take nearly all of the time, so the sides run theirs at once.
template <typename Work>
auto on_both_sides(const Work& work) {
  auto previous = std::async(std::launch::async, work, Side::previous);
  auto current = work(Side::current);
  return Sides<decltype(current)>{previous.get(), std::move(current)};
}

/// For a file whose bytes are not known.
constexpr std::string_view unnamed_piece = "unnamed ";

}  // namespace

Differ::Files Differ::list_files(Side side, const std::set<std::string>& files) const {
  Files listed;
  for (const std::string& file : files) {
    Pieces& pieces = listed[file] = list_pieces(run_[side], file);
    if (pieces.keys.empty()) pieces.keys = {fmt::format("{}{} {}", unnamed_piece, name_of(side), file)};
  }
  return listed;
}

void Differ::read_pieces(const Sides<Files>& files) {
  std::map<std::string, Disassembly> earlier = std::exchange(known_, {});
  Sides<std::map<std::string, std::set<std::string>>> missing;
  std::set<std::string> seen;
  for (const Side side : both_sides) {
    for (const auto& [file, pieces] : files[side]) {
      for (const std::string& key : pieces.keys) {
        if (!seen.insert(key).second || known_.insert(earlier.extract(key)).inserted) continue;
        if (std::optional<Disassembly> cached = cache_.load(key)) {
          known_[key] = std::move(*cached);
        } else {
          missing[side][file].insert(key);
        }
      }
    }
  }
  auto fresh = on_both_sides([&](Side side) {
    std::map<std::string, Disassembly> read;
    for (const auto& [file, keys] : missing[side]) {
      if (files[side].at(file).are_cubins) {
        read.merge(disassemble_cubins(run_[side], file, keys));
      } else {
        read[*keys.begin()] = disassemble(run_[side], file);
      }
    }
    return read;
  });
  for (const Side side : both_sides) {
    for (auto& [key, piece] : fresh[side]) {
      if (!key.starts_with(unnamed_piece)) cache_.store(key, piece);
      known_[key] = std::move(piece);
    }
  }
  if (!fresh.previous.empty() || !fresh.current.empty()) cache_.trim();
}

CodeDiff Differ::compare(const Binaries& binaries) {
  const Sides<Files> listed =
      on_both_sides([&](Side side) { return list_files(side, binaries.files[side]); });
  read_pieces(listed);

  Sides<std::vector<const Kernel*>> kernels;
  Sides<std::vector<std::string>> files;
  Sides<std::set<std::string>> reasons;
  bool lacks_code = binaries.unmatched_patterns.empty();
  for (const Side side : both_sides) {
    for (const auto& [file, pieces] : listed[side]) {
      const std::size_t before = kernels[side].size();
      std::set<std::string> only_ptx = pieces.ptx_entries;
      std::string gap;
      for (const std::string& key : pieces.keys) {
        const Disassembly& piece = known_.at(key);
        for (const Kernel& kernel : piece.kernels)
          only_ptx.erase(kernels[side].emplace_back(&kernel)->symbol);
        if (gap.empty()) gap = piece.gap;
      }
      if (gap.empty() && !only_ptx.empty()) gap = only_ptx_gap(only_ptx.size());
      if (kernels[side].size() > before) files[side].push_back(shown_path(file));
      if (!gap.empty()) reasons[side].insert(shown_path(file) + ": " + gap);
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
