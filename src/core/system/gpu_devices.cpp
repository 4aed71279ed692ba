#include "core/system/gpu_devices.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>

#include <unistd.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

struct Card {
  std::string bus;
  int number = 0;
  fs::path file;
  std::string uuid;

  /// CUDA takes any prefix.
  bool has_uuid(const std::string& name) const { return name.starts_with("GPU-") && uuid.starts_with(name); }
};

void sort_by_bus(std::vector<Card>& cards) {
  std::ranges::sort(cards, {}, [](const Card& card) { return std::tie(card.bus, card.number); });
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

/// A container or a cluster's control group may forbid a file that exists.
std::vector<Card> usable_cards(const fs::path& folder, std::string_view prefix) {
  std::vector<Card> cards;
  for (const fs::path& file : entries_of(folder)) {
    const std::string name = file.filename();
    const auto number = name.starts_with(prefix) ? parse_number(name.substr(prefix.size())) : std::nullopt;
    if (number && *number >= 0 && ::access(file.c_str(), R_OK | W_OK) == 0)
      cards.push_back({.number = int(*number), .file = file});
  }
  return cards;
}

std::string stated_in(const fs::path& file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(label)) return std::string(trim(line.substr(label.size())));
  }
  return {};
}

std::vector<Card> nvidia_cards(const fs::path& root) {
  std::vector<Card> cards = usable_cards(root / "dev", "nvidia");
  for (const fs::path& slot : entries_of(root / "proc/driver/nvidia/gpus")) {
    for (Card& card : cards) {
      if (stated_in(slot / "information", "Device Minor:") != std::to_string(card.number)) continue;
      card.bus = slot.filename();
      card.uuid = stated_in(slot / "information", "GPU UUID:");
    }
  }
  return cards;
}

std::vector<Card> amd_cards(const fs::path& root) {
  std::vector<Card> cards = usable_cards(root / "dev/dri", "renderD");
  std::erase_if(cards, [&](const Card& card) {
    return stated_in(root / "sys/class/drm" / card.file.filename() / "device/vendor", "0x") != "1002";
  });
  for (Card& card : cards)
    card.uuid = "GPU-" + stated_in(root / "sys/class/drm" / card.file.filename() / "device/unique_id", "");
  return cards;
}

/// Nothing but the driver can tell which slice of which card a MIG device's UUID names. So these are all the
/// slices that this process may open, with their cards. Under Slurm, that is only its own.
std::vector<fs::path> mig_files(const fs::path& root) {
  std::vector<fs::path> files;
  const auto add_capability = [&](const fs::path& folder) {
    const std::string minor = stated_in(folder / "access", "DeviceFileMinor:");
    const fs::path file = root / "dev/nvidia-caps" / ("nvidia-cap" + minor);
    const bool is_usable = !minor.empty() && ::access(file.c_str(), R_OK) == 0;
    if (is_usable) files.push_back(file);
    return is_usable;
  };
  for (const Card& card : nvidia_cards(root)) {
    const std::size_t before = files.size();
    const fs::path slices =
        root / "proc/driver/nvidia/capabilities" / ("gpu" + std::to_string(card.number)) / "mig";
    for (const fs::path& instance : entries_of(slices)) {
      if (!add_capability(instance)) continue;
      for (const fs::path& compute_instance : entries_of(instance)) add_capability(compute_instance);
    }
    if (files.size() > before) files.push_back(card.file);
  }
  std::ranges::sort(files);
  return files;
}

/// `chosen` has the files that are needed besides those of whole cards.
void add_chosen(std::vector<Card> cards, const std::vector<std::string>& gpus,
                const std::vector<fs::path>& chosen, std::initializer_list<fs::path> driver_files,
                std::vector<fs::path>& files) {
  sort_by_bus(cards);
  const std::size_t before = files.size();
  files.insert(files.end(), chosen.begin(), chosen.end());
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const auto names_it = [&](const std::string& gpu) {
      return gpu == std::to_string(i) || cards[i].has_uuid(gpu);
    };
    if (std::ranges::any_of(gpus, names_it)) files.push_back(cards[i].file);
  }
  if (files.size() == before) return;
  std::ranges::copy_if(driver_files, std::back_inserter(files),
                       [](const fs::path& file) { return fs::exists(file); });
}

}  // namespace

std::vector<fs::path> gpu_devices(const std::vector<std::string>& gpus, std::optional<Vendor> vendor,
                                  const fs::path& root) {
  std::vector<fs::path> files;
  if (vendor != Vendor::amd) {
    add_chosen(nvidia_cards(root), gpus,
               std::ranges::any_of(gpus, is_mig_device) ? mig_files(root) : std::vector<fs::path>{},
               {root / "dev/nvidiactl", root / "dev/nvidia-uvm", root / "dev/nvidia-uvm-tools"}, files);
  }
  if (vendor != Vendor::nvidia) add_chosen(amd_cards(root), gpus, {}, {root / "dev/kfd"}, files);
  return files;
}

std::string gpu_index(const std::string& gpu, const fs::path& root) {
  std::vector<Card> cards = nvidia_cards(root);
  sort_by_bus(cards);
  const auto card = std::ranges::find_if(cards, [&](const Card& one) { return one.has_uuid(gpu); });
  return card == cards.end() ? gpu : std::to_string(card - cards.begin());
}

}  // namespace benchgate
