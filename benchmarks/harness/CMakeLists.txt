# Installed as it is, and built in the user's project too; see cmake/benchgate-config.cmake.in.

if(NOT TARGET benchmark::benchmark)
  find_package(benchmark 1.7 REQUIRED)
endif()

add_library(benchgate_harness STATIC)
add_library(benchgate::harness ALIAS benchgate_harness)
benchgate_kernel_sources(benchgate_harness filter.cpp runner.cpp timer.cpp device_clock.cu)
if(BENCHGATE_BACKEND STREQUAL "host")
  target_sources(benchgate_harness PRIVATE device_clock_host.cpp)
endif()
benchgate_pin_code_placement(benchgate_harness)
set_target_properties(benchgate_harness PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(benchgate_harness PUBLIC include)
target_link_libraries(benchgate_harness PUBLIC benchgate_device PRIVATE benchmark::benchmark)
