#include "measure/machine_code/piece_cache.hpp"

#include <map>

#include <nlohmann/json.hpp>

#include "core/system/crypto.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/limits.hpp"
#include "measure/machine_code/dump_text.hpp"

namespace benchgate::machine_code {
namespace {

constexpr std::size_t cache_bytes = 256 * limits::mebibyte;

/// Without its code, which follows all the headings as it is, since that is much quicker to read.
nlohmann::json heading_of(const Kernel& kernel) {
  const KernelResources& used = kernel.resources;
  return {kernel.symbol,
          kernel.name,
          kernel.architecture,
          kernel.code.size(),
          kernel.parameter_offsets,
          kernel.schedule,
          kernel.is_entry,
          used.instructions,
          used.registers,
          used.shared_bytes,
          used.stack_bytes,
          used.spill_bytes ? nlohmann::json(*used.spill_bytes) : nlohmann::json()};
}

Kernel kernel_from(const nlohmann::json& heading, std::string_view& code) {
  const std::size_t size = heading.at(3);
  if (size > code.size()) throw InputError("it is cut short");
  Kernel kernel{.symbol = heading.at(0),
                .name = heading.at(1),
                .architecture = heading.at(2),
                .code = std::string(code.substr(0, size)),
                .parameter_offsets = heading.at(4),
                .resources = {heading.at(7), heading.at(8), heading.at(9), heading.at(10)},
                .schedule = heading.at(5),
                .is_entry = heading.at(6)};
  if (!heading.at(11).is_null()) kernel.resources.spill_bytes = heading.at(11).get<std::size_t>();
  code.remove_prefix(size);
  return kernel;
}

}  // namespace

CacheSettings users_cache() {
  if (!environment_variable("XDG_CACHE_HOME") && !environment_variable("HOME")) return {};
  return {user_folder("XDG_CACHE_HOME", ".cache") / cache_name};
}

fs::path PieceCache::file_for(const std::string& key) const {
  // Another build of benchgate may normalise the code in another way.
  static const auto build = fs::last_write_time("/proc/self/exe").time_since_epoch().count();
  return settings_.folder / sha256_hex(std::to_string(build) + ' ' + key);
}

std::optional<Disassembly> PieceCache::load(const std::string& key) const {
  if (settings_.folder.empty()) return std::nullopt;
  try {
    const std::string text = read_plain_file(file_for(key), cache_bytes);
    std::string_view code = text;
    Disassembly piece;
    for (const nlohmann::json& heading : parse_json(take_line(code)))
      piece.kernels.push_back(kernel_from(heading, code));
    if (settings_.is_writable) fs::last_write_time(file_for(key), fs::file_time_type::clock::now());
    return piece;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void PieceCache::store(const std::string& key, const Disassembly& piece) const {
  // A gap may come from a tool that is missing today.
  if (settings_.folder.empty() || !settings_.is_writable || !piece.gap.empty()) return;
  try {
    nlohmann::json headings = nlohmann::json::array();
    for (const Kernel& kernel : piece.kernels) headings.push_back(heading_of(kernel));
    std::string text = headings.dump() + '\n';
    for (const Kernel& kernel : piece.kernels) text += kernel.code;
    fs::create_directories(settings_.folder);
    write_file_atomically(file_for(key), text);
  } catch (const std::exception&) {
    return;
  }
}

void PieceCache::trim() const {
  if (!settings_.is_writable) return;
  // Another job may be trimming it too.
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(settings_.folder, gone))
    newest_first.emplace(entry.last_write_time(gone), entry.path());
  std::uintmax_t bytes = 0;
  for (const auto& [time, file] : newest_first) {
    if (const std::uintmax_t size = fs::file_size(file, gone); !gone) bytes += size;
    if (bytes > cache_bytes) fs::remove(file, gone);
  }
}

}  // namespace benchgate::machine_code
