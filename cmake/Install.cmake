# What `cmake --install` installs: the components `harness` and `tools`.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data_folder "${CMAKE_INSTALL_DATADIR}/benchgate")

set(harness_folder "${data_folder}/harness")
set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/benchgate")
configure_package_config_file(cmake/benchgate-config.cmake.in package/benchgate-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS harness_folder NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/benchgate-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_folder}" COMPONENT harness)
install(DIRECTORY kernels/device DESTINATION "${harness_folder}/kernels" COMPONENT harness)
install(DIRECTORY benchmarks/harness DESTINATION "${harness_folder}/benchmarks" COMPONENT harness)
install(FILES cmake/KernelSources.cmake DESTINATION "${harness_folder}/cmake" COMPONENT harness)
install(DIRECTORY examples DESTINATION "${data_folder}" COMPONENT harness)

if(NOT BENCHGATE_TOOLS)
  return()
endif()

install(TARGETS benchgate benchgate-server COMPONENT tools)
install(TARGETS benchgate-tracer DESTINATION lib/benchgate COMPONENT tools)
install(DIRECTORY schemas DESTINATION "${data_folder}" COMPONENT tools PATTERN migrations EXCLUDE)
install(FILES packaging/server.toml packaging/github-app.json DESTINATION "${data_folder}" COMPONENT tools)
install(FILES packaging/benchgate.service DESTINATION lib/systemd/system COMPONENT tools)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE packaging/debian/copyright TYPE DOC COMPONENT tools)
install(DIRECTORY docs TYPE DOC COMPONENT tools)

foreach(program benchgate benchgate-server)
  add_custom_command(OUTPUT ${program}.1.gz DEPENDS ${program}
    COMMAND ${program} --man-page > ${program}.1
    COMMAND gzip -9 --no-name --force ${program}.1
    COMMENT "Writing the man page of ${program}")
  install(FILES "${PROJECT_BINARY_DIR}/${program}.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT tools)
endforeach()
add_custom_target(man-pages ALL DEPENDS benchgate.1.gz benchgate-server.1.gz)

include(cmake/Package.cmake)
