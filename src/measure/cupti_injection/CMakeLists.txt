# It is loaded into other people's programs, so it brings its own C++ library, exports only its own functions, and
# never has a sanitizer.
add_library(benchgate-tracer MODULE busy_time.cpp cupti_loader.cpp injection.cpp libraries.cpp loaded_code.cpp recording.cpp
                                    timeline.cpp)
target_compile_features(benchgate-tracer PRIVATE cxx_std_20)
target_include_directories(benchgate-tracer PRIVATE ../..)
# Its own cost shows in every trace, so it is optimised in any kind of build.
target_compile_options(benchgate-tracer PRIVATE -fno-sanitize=all -O2)
target_link_libraries(benchgate-tracer PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(benchgate-tracer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# The command looks for it here, beside its own folder.
set_target_properties(benchgate-tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/benchgate")
add_dependencies(benchgate benchgate-tracer)
