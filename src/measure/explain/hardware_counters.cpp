#include "measure/explain/hardware_counters.hpp"

#include <algorithm>

#include "core/system/files.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/explain/row_tracing.hpp"
#include "measure/machine_code/names.hpp"

namespace benchgate {
namespace {

/// Of the time that measuring took. A shorter measurement counts as a minute, since it is still worth
/// explaining.
constexpr double counting_share = 0.2;
constexpr Seconds least_duration(60);

/// ncu copies the program's memory for each replay of a kernel, so a row with large inputs takes it seconds
/// longer.
bool is_costly(const MeasuredSuite& measured, const Row& row) {
  const auto& rows = measured.survey->passes().current.rows;
  return rows.contains(row.id.name) && rows.at(row.id.name).cost > std::chrono::milliseconds(25);
}

/// Empty if ncu cannot read them here.
std::string count_side(const Session& session, const MeasuredSuite& measured, RowCause& found, Side side,
                       const std::string& ncu) {
  SideRunner& runner = *measured.runners[side];
  // A script says where a row's own calls begin. Any other program's launches count from its start.
  const bool marks_its_start = found.is_from_part && runner.marks_own_calls();
  // A harness that prints before each benchmark keeps the program's start-up out of its part.
  if (found.is_from_part && !marks_its_start && runner.marking(true).value().marks_before_first == 0)
    found.launches[side] = trace::choose_launch(trace_row(measured, side, *found.row).trace,
                                                *found.explanation.blamed_kernel(), side);
  if (!found.launches[side]) return {};
  session.report_progress("Reading hardware counters for " + printable(found.row->id.name));
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "counters";
  const auto wrap = [=, launch = *found.launches[side]](const std::string& script) {
    return trace::counting_script(ncu, launch, marks_its_start, file, script);
  };
  runner.set_instrument({wrap, {{folder.path(), true}}});
  run_alone(measured, side, *found.row);
  runner.set_instrument({});
  const std::string text = read_plain_file(file, limits::config_file_bytes);
  // As when counters are for administrators only.
  return text.find("==ERROR==") == std::string::npos ? text : "";
}

/// Whether it is worth trying for another kernel.
bool count(const Session& session, const MeasuredSuite& measured, RowCause& found) try {
  const Completion search = session.run(trace::find_ncu_script, {}, std::chrono::minutes(1), "");
  if (!search.succeeded()) return false;
  Sides<std::string> files;
  for (const Side side : both_sides) {
    files[side] = count_side(session, measured, found, side, std::string(trim(search.output)));
    if (files[side].empty()) return false;
  }
  found.explanation.counters = trace::changed_counters(files);
  return true;
} catch (const InputError&) {
  return false;
} catch (const CommandFailure&) {
  return false;
}

}  // namespace

void add_counters(const Session& session, const MeasuredSuite& measured, std::span<RowCause> causes) {
  const Seconds deadline = session.elapsed() + counting_share * std::max(least_duration, measured.duration);
  // Under ncu, each side takes at least twice as long to start.
  Seconds needed = 2 * 2 * measured.start_up;
  bool can_count = true;
  // The versions of one template share a line of the report, which has room for one's counters.
  std::set<std::string> profiled;
  std::vector<RowCause*> order(causes.size());
  std::ranges::transform(causes, order.begin(), [](RowCause& found) { return &found; });
  std::ranges::stable_sort(order, {}, [&](const RowCause* one) {
    return std::pair(one->row->verdict, is_costly(measured, *one->row));
  });
  for (RowCause* next : order) {
    RowCause& found = *next;
    if (found.explanation.cause != Cause::kernel) continue;
    const std::string& kernel = found.explanation.blamed_kernel()->name;
    const Seconds started = session.elapsed();
    if (can_count && found.launches.previous && found.launches.current && started + needed < deadline &&
        profiled.insert(machine_code::without_arguments(kernel)).second) {
      can_count = count(session, measured, found);
      needed = session.elapsed() - started;
    }
    const SideRunner& runner = *measured.runners.current;
    // People run a script whole, so its launches cannot be counted for them.
    const std::size_t skip =
        found.launches.current && !runner.marks_own_calls() ? found.launches.current->skip : 0;
    if (found.explanation.counters.empty())
      found.explanation.profile_command =
          trace::profile_command(kernel, skip, runner.command_for(found.row->id.name));
  }
}

}  // namespace benchgate
