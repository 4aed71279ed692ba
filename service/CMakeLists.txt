compile_quickly()

add_module(http USES benchgate_system Boost::headers spdlog::spdlog ZLIB::ZLIB)
add_module(settings USES benchgate_config benchgate_forge benchgate_http)
add_module(jobs USES benchgate_forge benchgate_measure benchgate_settings benchgate_store spdlog::spdlog)
add_module(liaison USES benchgate_jobs)
add_module(webhook USES benchgate_http benchgate_liaison)
add_module(api USES benchgate_archive benchgate_http benchgate_jobs)
add_module(web USES benchgate_http)

include(${PROJECT_SOURCE_DIR}/cmake/Uplot.cmake)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/web/static"
     web/static/*.html web/static/*.js web/static/*.css web/static/*.svg)
set(web_files "openapi.yaml=${PROJECT_SOURCE_DIR}/schemas/openapi.yaml" "report.schema.json=${PROJECT_SOURCE_DIR}/schemas/report.schema.json" ${uplot_files})
foreach(page IN LISTS pages)
  list(APPEND web_files "${page}=${CMAKE_CURRENT_SOURCE_DIR}/web/static/${page}")
endforeach()
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/web_files.inc" NAMED ${web_files})
target_include_directories(benchgate_web PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

file(GLOB daemon_sources CONFIGURE_DEPENDS daemon/*.cpp)
add_executable(benchgate-server ${daemon_sources})
target_link_libraries(benchgate-server PRIVATE benchgate_api benchgate_command_line benchgate_web benchgate_webhook)
# The server measures by starting the command that lies beside it.
add_dependencies(benchgate-server benchgate)

# GCC misreads how Asio recycles coroutine frames.
target_compile_options(benchgate_http PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
# Boost 1.74 looks for Clang's coroutines only where they were before C++20.
target_compile_definitions(benchgate_http PRIVATE BOOST_ASIO_HAS_CO_AWAIT BOOST_ASIO_HAS_STD_COROUTINE)
