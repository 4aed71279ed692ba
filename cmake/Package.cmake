# The .deb that `cpack` makes, for the system that it is built on.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The benchgate authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "benchmark-regression CI for GPU code")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It builds two commits, runs them in turn on one GPU until each benchmark is
decided, and says what changed in the machine code. This package has the
command, the server, and a timing harness for CUDA and HIP.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.31), bubblewrap, ca-certificates, passwd")
# What only the harness needs, and what only a project with large files does.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.22), g++, make, libbenchmark-dev (>= 1.7), git-lfs")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND "${PROJECT_SOURCE_DIR}/packaging/debian/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
