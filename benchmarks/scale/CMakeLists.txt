compile_quickly()

add_executable(fill-database fill.cpp)
target_link_libraries(fill-database PRIVATE module_store)
