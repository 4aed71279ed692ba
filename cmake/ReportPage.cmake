# Embeds the parts of the dashboard that show a report, for the page that `--report html=FILE` writes.

set(report_page_files "")
foreach(file style.css report_page.js lib/api.js lib/dom.js lib/format.js lib/page.js lib/search.js lib/state.js parts/code_diff.js
             parts/heat_map.js parts/metrics.js parts/ratio_plot.js parts/report.js parts/rows.js parts/table.js parts/timeline.js
             parts/why.js)
  get_filename_component(name "${file}" NAME)
  list(APPEND report_page_files "${name}=${PROJECT_SOURCE_DIR}/service/web/static/${file}")
endforeach()
embed_texts("${PROJECT_BINARY_DIR}/src/embedded/report_page.inc" NAMED ${report_page_files})
target_include_directories(module_render PRIVATE "${PROJECT_BINARY_DIR}/src/embedded")
# By itself, so that a change to a script does not compile the whole module again.
set_source_files_properties("${PROJECT_SOURCE_DIR}/src/reporting/render/html_report.cpp" TARGET_DIRECTORY module_render
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
