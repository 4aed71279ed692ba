#include "measure/workspace/checkout.hpp"
#include "measure/workspace/workspace.hpp"

namespace benchgate {
namespace {

class InPlaceWorkspace : public Workspace {
 public:
  InPlaceWorkspace(Session& session, const JobSpec& job, const BuildRecipes& recipes)
      : Workspace(session, job, recipes, {"previous", job.working_tree ? "working tree" : "current"}) {
    fs::create_directories(lasting_downloads());
  }

 private:
  void update_source(Side side) override {
    // Equal files may belong to another commit, or to one that has since been tagged.
    if (!is_working_tree(side) && has_tree(side))
      set_head(Git(job().repository), job().revision[side].commit, source_folder(side));
    copy_source(side);
  }

  fs::path cache_path(Side /*side*/) const override { return lasting_downloads(); }
};

}  // namespace

std::unique_ptr<Workspace> open_in_place(Session& session, const JobSpec& job, const BuildRecipes& recipes) {
  return std::make_unique<InPlaceWorkspace>(session, job, recipes);
}

}  // namespace benchgate
