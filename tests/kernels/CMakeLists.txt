find_package(nlohmann_json REQUIRED)

function(add_kernel_test_program target)
  add_executable(${target})
  benchgate_kernel_sources(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE benchgate_kernels benchgate::harness GTest::gtest_main)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.cu)
add_kernel_test_program(kernel-tests ${sources})
gtest_discover_tests(kernel-tests TEST_PREFIX kernels. DISCOVERY_MODE PRE_TEST)

add_executable(harness-fixture)
benchgate_kernel_sources(harness-fixture harness/fixture.cpp)
target_link_libraries(harness-fixture PRIVATE benchgate::harness)

add_kernel_test_program(harness-tests harness/command_line_test.cpp harness/timer_test.cpp)
target_link_libraries(harness-tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(harness-tests harness-fixture kernel-suite)
gtest_discover_tests(harness-tests TEST_PREFIX harness. DISCOVERY_MODE PRE_TEST)

if(BENCHGATE_BACKEND STREQUAL "host")
  add_test(NAME kernels.scratch_repository
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/scratch-repository-test" "${PROJECT_SOURCE_DIR}")
endif()
