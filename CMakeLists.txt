cmake_minimum_required(VERSION 3.25)
project(kbcc VERSION 0.1.0 DESCRIPTION "Neural networks that choose their own size" LANGUAGES CXX)

option(KBCC_BUILD_EXAMPLES "Build the examples and the kbcc program" ${PROJECT_IS_TOP_LEVEL})
option(KBCC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KBCC_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/library.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
if(KBCC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KBCC_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
