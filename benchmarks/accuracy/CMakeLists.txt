compile_quickly()

add_executable(accuracy-table experiment.cpp main.cpp noise.cpp)
target_compile_definitions(accuracy-table PRIVATE BENCHGATE_RECORDING="${CMAKE_CURRENT_SOURCE_DIR}/h100.tsv")
target_link_libraries(accuracy-table PRIVATE module_rounds module_system)
