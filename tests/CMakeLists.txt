compile_quickly()
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE module_api module_forge_sync module_drivers module_rounds module_machine_code module_trace GTest::gmock_main rapidcheck)
# Optimising the tests themselves would cost far more time than it saved.
target_compile_options(unit-tests PRIVATE -O0)
gtest_discover_tests(unit-tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

add_executable(scripted-benchmark end_to_end/support/scripted_benchmark.cpp)
target_compile_features(scripted-benchmark PRIVATE cxx_std_20)
target_link_libraries(scripted-benchmark PRIVATE benchmark::benchmark)
# It stands for the user's program, and a sanitizer makes its regular expressions take minutes.
target_compile_options(scripted-benchmark PRIVATE -fno-sanitize=all)
target_link_options(scripted-benchmark PRIVATE -fno-sanitize=all)
set_target_properties(accuracy-table PROPERTIES EXCLUDE_FROM_ALL OFF)

# The system's comes first, because that is where its packages put pytest.
find_program(BENCHGATE_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scenarios CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(scenario IN LISTS scenarios)
  get_filename_component(name "${scenario}" NAME_WE)
  add_test(NAME "end_to_end.${name}"
           COMMAND "${BENCHGATE_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${scenario}")
  set_tests_properties("end_to_end.${name}" PROPERTIES
    ENVIRONMENT "BENCHGATE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    TIMEOUT 1800)
endforeach()
