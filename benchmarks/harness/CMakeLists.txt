include(CMakePackageConfigHelpers)
find_package(benchmark 1.7 REQUIRED)

add_library(benchgate_harness STATIC)
add_library(benchgate::harness ALIAS benchgate_harness)
if(BENCHGATE_BACKEND STREQUAL "host")
  set(device_clock device_clock_host.cpp)
else()
  set(device_clock device_clock.cu)
endif()
benchgate_kernel_sources(benchgate_harness filter.cpp runner.cpp timer.cpp ${device_clock})
benchgate_pin_code_placement(benchgate_harness)
target_include_directories(benchgate_harness PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(benchgate_harness PUBLIC benchgate_device PRIVATE benchmark::benchmark)

# Users get it with find_package(benchgate), and link benchgate::harness.
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/benchgate")
set_target_properties(benchgate_harness PROPERTIES EXPORT_NAME harness POSITION_INDEPENDENT_CODE ON)
set_target_properties(benchgate_device PROPERTIES EXPORT_NAME device POSITION_INDEPENDENT_CODE ON)
configure_file(benchgate-config.cmake.in benchgate-config.cmake @ONLY)
write_basic_package_version_file(benchgate-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS benchgate_harness benchgate_device EXPORT benchgate-targets
        ARCHIVE COMPONENT harness INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT benchgate-targets NAMESPACE benchgate:: DESTINATION "${package_folder}" COMPONENT harness)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/benchgate-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/benchgate-config-version.cmake"
        DESTINATION "${package_folder}" COMPONENT harness)
install(DIRECTORY include/ "${PROJECT_SOURCE_DIR}/kernels/device/include/" TYPE INCLUDE COMPONENT harness)
