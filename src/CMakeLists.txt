compile_quickly()

# A module may include only the modules after its USES, and only those of its own layer or an earlier one.
set(layers core verdict adapters reporting measure app)

add_module(core/util LINKS date::date fmt::fmt nlohmann_json::nlohmann_json)
add_module(core/model USES util LINKS PkgConfig::re2)
add_module(core/system USES model util LINKS OpenSSL::Crypto Threads::Threads)
add_module(core/config USES model util LINKS tomlplusplus::tomlplusplus)

add_module(verdict/stats LINKS Boost::headers)
add_module(verdict/judge USES model stats util)
add_module(verdict/rounds USES judge model stats util)

add_module(adapters/formats USES model stats util LINKS PkgConfig::re2 pugixml::pugixml)
add_module(adapters/drivers USES formats model system util)
add_module(adapters/python_source USES model system util)
add_module(adapters/discover USES formats model python_source system util LINKS PkgConfig::re2)

add_module(reporting/render USES model util LINKS PkgConfig::utf8proc pugixml::pugixml)
add_module(reporting/store USES model system util LINKS SQLiteCpp)
add_module(reporting/forge USES model system util LINKS CURL::libcurl)
add_module(reporting/publish USES forge judge model render system util)
add_module(reporting/history USES forge formats model render store system util)

add_module(measure/session USES model system util LINKS PkgConfig::re2)
add_module(measure/workspace USES model session system util LINKS PkgConfig::re2)
add_module(measure/machine_code USES model system util)
add_module(measure/trace USES formats machine_code model system util)
add_module(measure/plan USES config model python_source system util workspace)
add_module(measure/gpu_watch USES model rounds session system util LINKS ${CMAKE_DL_LIBS})
add_module(measure/runner USES drivers gpu_watch machine_code model rounds session stats system trace util)
add_module(measure/explain USES judge machine_code model render runner session system trace util)
add_module(measure/job USES explain judge model plan rounds runner session system util workspace)

add_module(app/arguments USES model render system util LINKS CLI11::CLI11)
add_module(app/ci_job USES forge model publish render system util workspace LINKS PkgConfig::re2)
add_module(app/cli PROGRAM benchgate
           USES arguments ci_job config discover forge formats history job judge machine_code model
                plan publish render runner session store system util workspace)
add_subdirectory(measure/cupti_injection)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql")
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/migrations.inc" ${migrations})
target_include_directories(module_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

foreach(script disassemble locate)
  embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/${script}.inc" "${CMAKE_CURRENT_SOURCE_DIR}/measure/machine_code/${script}.sh")
endforeach()
target_include_directories(module_machine_code PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/julia_hooks.inc" "${CMAKE_CURRENT_SOURCE_DIR}/adapters/drivers/julia_hooks.jl")
target_include_directories(module_drivers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/sitecustomize.inc" "${CMAKE_CURRENT_SOURCE_DIR}/measure/workspace/sitecustomize.py")
target_include_directories(module_workspace PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

file(GLOB source_readers CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/adapters/python_source/python/*.py")
list(TRANSFORM source_readers REPLACE "^.*/([^/]+)$" "\\1=\\0")
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/python_source_modules.inc" NAMED ${source_readers})
target_include_directories(module_python_source PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

set(python_modules "")
file(GLOB python_files CONFIGURE_DEPENDS adapters/drivers/python/*.py)
foreach(file IN LISTS python_files)
  get_filename_component(name "${file}" NAME)
  list(APPEND python_modules "${name}=${file}")
endforeach()
embed_texts("${CMAKE_CURRENT_BINARY_DIR}/embedded/python_modules.inc" NAMED ${python_modules})
# So that an edit of the Python compiles nothing else again.
set_source_files_properties(adapters/drivers/python_modules.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
