# Fetches the uPlot that package-lock.json pins, and lists its files in uplot_files.
# Without it the server still builds, and the dashboard shows a history as a table alone.

set(BENCHGATE_UPLOT_DIR "" CACHE PATH "An unpacked uplot package, for a build with no network")
find_program(BENCHGATE_NPM npm)

set(uplot "${BENCHGATE_UPLOT_DIR}")
if(NOT uplot)
  set(lock "${PROJECT_SOURCE_DIR}/package-lock.json")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${lock}")
  file(SHA256 "${lock}" digest)
  set(packages "${PROJECT_BINARY_DIR}/npm/${digest}")
  set(uplot "${packages}/node_modules/uplot")
  if(BENCHGATE_NPM AND NOT EXISTS "${uplot}/dist/uPlot.min.css")
    file(COPY "${PROJECT_SOURCE_DIR}/package.json" "${lock}" DESTINATION "${packages}")
    execute_process(COMMAND "${BENCHGATE_NPM}" ci --omit=dev --ignore-scripts --no-audit --no-fund --fetch-retries=0
                    WORKING_DIRECTORY "${packages}" TIMEOUT 120 OUTPUT_QUIET)
  endif()
endif()

if(EXISTS "${uplot}/dist/uPlot.min.css")
  set(uplot_files "vendor/uplot.js=${uplot}/dist/uPlot.esm.js" "vendor/uplot.css=${uplot}/dist/uPlot.min.css")
else()
  set(uplot_files "")
  message(WARNING "The dashboard will have no history chart. Install npm, or set BENCHGATE_UPLOT_DIR, and configure again.")
endif()
