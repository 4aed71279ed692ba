compile_quickly()

add_module(http USES system util LINKS Boost::headers spdlog::spdlog ZLIB::ZLIB)
add_module(settings USES config forge http model system util LINKS cpp-jwt::cpp-jwt)
add_module(jobs USES forge judge model plan publish render session settings store system util workspace)
add_module(forge_sync USES forge jobs judge model publish render settings store system util)
add_module(webhook USES forge forge_sync http jobs settings store system util)
add_module(api USES history http jobs judge model render settings store system util)
add_module(web USES http)
add_module(daemon PROGRAM benchgate-server
           USES api arguments forge forge_sync http job jobs render settings store system util web webhook)

include(${PROJECT_SOURCE_DIR}/cmake/Uplot.cmake)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/web/static"
     web/static/*.html web/static/*.js web/static/*.css web/static/*.svg)
set(web_files "openapi.yaml=${PROJECT_SOURCE_DIR}/schemas/openapi.yaml" "report.schema.json=${PROJECT_SOURCE_DIR}/schemas/report.schema.json" ${uplot_files})
foreach(page IN LISTS pages)
  list(APPEND web_files "${page}=${CMAKE_CURRENT_SOURCE_DIR}/web/static/${page}")
endforeach()
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/web_files.inc" NAMED ${web_files})
target_include_directories(module_web PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

# The server measures by starting the command that lies beside it.
add_dependencies(benchgate-server benchgate)

# GCC misreads how Asio recycles coroutine frames.
target_compile_options(module_http PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
# Boost 1.74 looks for Clang's coroutines only where they were before C++20.
target_compile_definitions(module_http PRIVATE BOOST_ASIO_HAS_CO_AWAIT BOOST_ASIO_HAS_STD_COROUTINE)
