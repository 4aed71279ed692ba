#include "measure/machine_code/disassembly.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/names.hpp"
#include "measure/machine_code/vendors.hpp"

namespace benchgate::machine_code {
namespace {

constexpr std::array disassemble_script{
#include "disassemble.inc"
};

Disassembly too_much_code() {
  return {.gap = fmt::format("its disassembly is larger than the limit of {} MiB",
                             limits::result_file_bytes / limits::mebibyte)};
}

Completion run_on_file(const RunScript& run, const std::string& mode, const std::string& file,
                       std::vector<std::string> arguments = {}) {
  // So that no tool takes the name for an option.
  arguments.insert(arguments.begin(), {mode, fs::path(".") / file});
  return run(with_arguments(disassemble_script[0], arguments));
}

std::optional<Disassembly> failure_of(const Completion& completion) {
  if (completion.output.size() > limits::result_file_bytes) return too_much_code();
  if (!completion.succeeded()) return Disassembly{.gap = "the disassembler " + completion.describe()};
  return std::nullopt;
}

/// The functions that `caller` reaches, itself first.
std::vector<const Kernel*> reached_from(const Kernel& caller,
                                        const std::map<std::string, const Kernel*>& callable) {
  std::vector<const Kernel*> reached{&caller};
  std::set<const Kernel*> seen{&caller};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::string& symbol : reached[i]->callees) {
      const auto callee = callable.find(symbol);
      if (callee != callable.end() && seen.insert(callee->second).second) reached.push_back(callee->second);
    }
  }
  std::stable_sort(reached.begin() + 1, reached.end(), [](auto* a, auto* b) { return a->name < b->name; });
  return reached;
}

/// A kernel has changed if a function that it calls has. One that is only called through a pointer stands
/// alone. Returns false once the code takes more than `room`.
bool link_module(const Module& module, std::vector<Kernel>& kernels, std::size_t& room) {
  std::map<std::string, const Kernel*> callable;
  for (const Kernel& function : module) {
    if (!function.is_entry) callable[function.symbol] = &function;
  }
  std::set<const Kernel*> called;
  for (const bool entries : {true, false}) {
    for (const Kernel& function : module) {
      if (function.is_entry != entries || called.contains(&function)) continue;
      Kernel& linked = kernels.emplace_back(function);
      for (const Kernel* callee : reached_from(function, callable)) {
        if (callee == &function) continue;
        if (entries) called.insert(callee);
        linked.code += callee->name + ":\n" + callee->code;
        linked.schedule = digest(std::to_string(callee->schedule), linked.schedule);
        linked.resources.instructions += callee->resources.instructions;
      }
      if (linked.code.size() > room) return false;
      room -= linked.code.size();
    }
  }
  return true;
}

/// What the parts of the script's output hold.
struct DumpParts {
  std::vector<Module> modules;
  std::set<std::string_view> ptx_entries;
  std::map<std::string_view, std::string_view> names;
  std::string failure = "the disassembler's output was empty or cut short";
  /// A tool succeeded, and printed no code although there is some.
  bool is_empty = false;

  explicit DumpParts(std::string_view output) {
    while (skip_prefix(output, "@@ ")) {
      const std::size_t end = std::min(output.size() - 1, output.find("\n@@ "));
      std::string_view part = output.substr(0, end + 1);
      output.remove_prefix(part.size());
      const std::string_view kind = take_line(part);
      read(kind, part);
    }
  }

  void read(std::string_view kind, std::string_view part) {
    if (kind == "sass") std::ranges::move(read_sass(part), std::back_inserter(modules));
    if (kind == "gcn") modules.push_back(read_gcn(part));
    if (kind == "failure") failure = abbreviate(printable(trim(part)), 500);
    if (kind == "end") failure.clear();
    while ((kind == "ptx" || kind == "names") && !part.empty()) {
      const std::string_view line = take_line(part);
      if (kind == "names") names[line.substr(0, line.find('\t'))] = after(line, "\t");
      if (kind == "ptx" && !line.empty()) ptx_entries.insert(line);
    }
    is_empty = is_empty || ((kind == "sass" || kind == "gcn") && trim(part).empty());
  }
};

}  // namespace

Disassembly read_disassembly(std::string_view output) {
  DumpParts parts(trim(output));
  if (!parts.failure.empty()) return {.gap = parts.failure};
  Disassembly result;
  std::size_t room = limits::result_file_bytes;
  std::set<std::string_view> compiled;
  for (Module& module : parts.modules) {
    for (Kernel& function : module) {
      const std::string_view demangled = parts.names[function.symbol];
      function.name = readable_name(demangled.empty() ? function.symbol : demangled);
      compiled.insert(function.symbol);
      parts.ptx_entries.erase(function.symbol);
      parts.is_empty = parts.is_empty || function.resources.instructions == 0;
    }
    if (!link_module(module, result.kernels, room)) return too_much_code();
  }
  const auto is_compiled = [&](const auto& entry) { return compiled.contains(entry.first); };
  if (parts.is_empty || !std::ranges::all_of(parts.names, is_compiled))
    return {.gap = "the disassembler printed no instructions for some or all of its kernels"};
  if (!parts.ptx_entries.empty()) result.gap = only_ptx_gap(parts.ptx_entries.size());
  return result;
}

std::string only_ptx_gap(std::size_t kernels) {
  return fmt::format("it holds {} only as PTX, which the driver compiles; build for a real architecture",
                     counted(kernels, "kernel"));
}

Pieces list_pieces(const RunScript& run, const std::string& file) {
  const Completion completion = run_on_file(run, "list", file);
  Pieces pieces;
  std::string_view tools;
  bool is_whole = false;
  for (std::string_view line : lines_of(completion.output)) {
    is_whole = line == "@@ end";
    pieces.are_cubins = pieces.are_cubins || line.starts_with("cubin ");
    if (skip_prefix(line, "tools ")) {
      tools = line;
    } else if (skip_prefix(line, "cubin ") || skip_prefix(line, "file ")) {
      pieces.keys.push_back(fmt::format("{} {}", line, tools));
    } else if (skip_prefix(line, "ptx ")) {
      pieces.ptx_entries.emplace(line);
    }
  }
  return is_whole && completion.succeeded() ? pieces : Pieces{};
}

std::map<std::string, Disassembly> disassemble_cubins(const RunScript& run, const std::string& file,
                                                      const std::set<std::string>& keys) {
  // Keeps the command line, and the output that is in memory at once, short.
  constexpr std::size_t batch_size = 256;
  std::map<std::string, Disassembly> pieces;
  for (auto next = keys.begin(); next != keys.end();) {
    std::vector<std::string> batch;
    std::vector<std::string> digests;
    for (; next != keys.end() && batch.size() < batch_size; ++next)
      digests.push_back(batch.emplace_back(*next).substr(0, next->find(' ')));
    const Completion completion = run_on_file(run, "cubins", file, digests);
    const std::optional<Disassembly> failure = failure_of(completion);
    std::string_view output = completion.output;
    for (const std::string& key : batch)
      pieces[key] = failure ? *failure : read_disassembly(take_until(output, "\n@@ next\n"));
  }
  return pieces;
}

Disassembly disassemble(const RunScript& run, const std::string& file) {
  const Completion completion = run_on_file(run, "whole", file);
  const std::optional<Disassembly> failure = failure_of(completion);
  return failure ? *failure : read_disassembly(completion.output);
}

std::map<std::string, std::string> readable_names(const RunScript& run,
                                                  const std::set<std::string>& symbols) {
  // A command line has a limited length.
  constexpr std::size_t batch_bytes = 40'000;
  std::map<std::string, std::string> names;
  for (auto next = symbols.begin(); next != symbols.end();) {
    std::vector<std::string> arguments{"names"};
    for (std::size_t bytes = 0; next != symbols.end() && bytes < batch_bytes; ++next) {
      names[*next] = abbreviate(*next, limits::name_bytes);
      // No mangled name has a quote, and quoting one takes four times the room.
      if (next->find('\'') == std::string::npos) bytes += arguments.emplace_back(*next).size() + 3;
    }
    const std::string output = run(with_arguments(disassemble_script[0], arguments)).output;
    for (std::string_view line : lines_of(output)) {
      const auto known = names.find(std::string(take_until(line, "\t")));
      if (const std::string name = readable_name(line); known != names.end() && !name.empty())
        known->second = abbreviate(name, limits::name_bytes);
    }
  }
  return names;
}

}  // namespace benchgate::machine_code
