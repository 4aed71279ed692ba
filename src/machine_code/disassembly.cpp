#include "machine_code/disassembly.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "machine_code/dump_text.hpp"
#include "machine_code/names.hpp"
#include "machine_code/vendors.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace benchgate::machine_code {
namespace {

constexpr std::array disassemble_script{
#include "disassemble.inc"
};

Disassembly too_much_code() {
  return {.gap = fmt::format("its disassembly is larger than the limit of {} MiB",
                             limits::result_file_bytes / limits::mebibyte)};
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
  if (!parts.ptx_entries.empty()) {
    result.gap =
        fmt::format("it holds {} only as PTX, which the driver compiles; build for a real architecture",
                    counted(parts.ptx_entries.size(), "kernel"));
  }
  return result;
}

Disassembly disassemble(const RunScript& run, const std::string& file) {
  // So that no tool takes the name for an option.
  const Completion completion = run(with_arguments(disassemble_script[0], {fs::path(".") / file}));
  if (completion.output.size() > limits::result_file_bytes) return too_much_code();
  if (!completion.succeeded()) return {.gap = "the disassembler " + completion.describe()};
  return read_disassembly(completion.output);
}

}  // namespace benchgate::machine_code
