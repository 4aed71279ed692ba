compile_quickly()

add_module(model LINKS date::date fmt::fmt nlohmann_json::nlohmann_json)
add_module(stats LINKS Boost::headers)
add_module(system USES model LINKS OpenSSL::Crypto Threads::Threads)
add_module(config USES model LINKS tomlplusplus::tomlplusplus)
add_module(formats USES model stats LINKS PkgConfig::re2 pugixml::pugixml simdjson::simdjson)
add_module(judge USES model stats)
add_module(render USES model LINKS PkgConfig::utf8proc pugixml::pugixml)
add_module(store USES model system LINKS SQLiteCpp)
add_module(machine_code USES model system)
add_module(session USES model system LINKS PkgConfig::re2)
add_module(workspace USES model session system LINKS PkgConfig::re2)
add_module(trace USES formats machine_code model system)
add_module(harness USES formats model system)
add_module(schedule USES judge model stats)
add_module(measure USES config harness judge machine_code model render schedule session stats system trace workspace
           LINKS ${CMAKE_DL_LIBS})
add_module(forge USES model system LINKS CURL::libcurl)
add_module(archive USES forge formats model render store system)
add_module(ci USES forge model render system workspace LINKS PkgConfig::re2)
add_module(discover USES formats model system LINKS PkgConfig::re2)
add_module(command_line USES model render system LINKS CLI11::CLI11)
add_module(cli PROGRAM benchgate
           USES archive ci command_line config discover forge formats judge machine_code measure model render session
                store system trace workspace)
add_subdirectory(tracer)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql")
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/migrations.inc" ${migrations})
target_include_directories(module_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

foreach(script disassemble locate)
  embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/${script}.inc" "${CMAKE_CURRENT_SOURCE_DIR}/machine_code/${script}.sh")
endforeach()
target_include_directories(module_machine_code PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/julia_hooks.inc" "${CMAKE_CURRENT_SOURCE_DIR}/harness/julia_hooks.jl")
target_include_directories(module_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/sitecustomize.inc" "${CMAKE_CURRENT_SOURCE_DIR}/workspace/sitecustomize.py")
target_include_directories(module_workspace PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

set(python_modules "")
foreach(name rounds pytest triton asv)
  list(APPEND python_modules "benchgate_${name}.py=${CMAKE_CURRENT_SOURCE_DIR}/harness/python/benchgate_${name}.py")
endforeach()
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/python_modules.inc" NAMED ${python_modules})
