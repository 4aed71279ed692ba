#include "measure/workspace/temporary_overlay.hpp"

#include "measure/workspace/checkout.hpp"

namespace benchgate {

TemporaryOverlay::TemporaryOverlay(const Overlay& files, const std::string& commit, fs::path checkout)
    : checkout_(std::move(checkout)), aside_(checkout_.parent_path() / "set-aside") {
  remove_tree(aside_);
  fs::create_directory(aside_);
  for (const auto& [path, file] : files) {
    require_inside(checkout_, fs::path(path).parent_path());
    if (fs::exists(fs::symlink_status(checkout_ / path)))
      fs::rename(checkout_ / path, aside_ / std::to_string(deletions_.size()));
    deletions_[path];
  }
  lay_over(files, commit, checkout_);
}

void TemporaryOverlay::undo() const {
  lay_over(deletions_, "", checkout_);
  std::size_t number = 0;
  for (const auto& [path, nothing] : deletions_) {
    const fs::path kept = aside_ / std::to_string(number++);
    if (!fs::exists(fs::symlink_status(kept))) continue;
    // Whatever was built from the other file is out of date.
    if (fs::is_regular_file(fs::symlink_status(kept)))
      fs::last_write_time(kept, fs::file_time_type::clock::now());
    require_inside(checkout_, fs::path(path).parent_path());
    fs::create_directories((checkout_ / path).parent_path());
    fs::rename(kept, checkout_ / path);
  }
  remove_tree(aside_);
}

}  // namespace benchgate
