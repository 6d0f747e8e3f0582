# The headers, the package for find_package(kbcc), the program if it was built, and a tarball.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/kbcc)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/kbcc TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kbcc)

# Each target has a file of its own, so that a program that only predicts never looks for BLAS.
install(TARGETS kbcc-predict EXPORT kbcc-predict INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT kbcc-predict NAMESPACE kbcc:: DESTINATION ${package_dir} FILE predict-target.cmake)
if(TARGET kbcc)
  install(TARGETS kbcc EXPORT kbcc)
  install(EXPORT kbcc NAMESPACE kbcc:: DESTINATION ${package_dir} FILE train-target.cmake)
endif()
if(TARGET kbcc-cli)
  install(TARGETS kbcc-cli OPTIONAL)
endif()

write_basic_package_version_file(${PROJECT_BINARY_DIR}/kbcc-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/kbcc-config.cmake ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake
  ${PROJECT_BINARY_DIR}/kbcc-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
