# The two header-only targets: kbcc::predict needs xtensor alone, kbcc::kbcc trains too.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(kbcc_trains ON)
if(KBCC_PREDICT_ONLY)
  set(kbcc_trains OFF)
endif()
kbcc_find_dependencies(kbcc_trains "set KBCC_PREDICT_ONLY, and link kbcc::predict")
if(kbcc_missing)
  message(FATAL_ERROR "${kbcc_missing}")
endif()

add_library(kbcc-predict INTERFACE)
add_library(kbcc::predict ALIAS kbcc-predict)
set_target_properties(kbcc-predict PROPERTIES EXPORT_NAME predict)
# The parent's warning flags are for the parent's code.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(kbcc-predict PROPERTIES SYSTEM ON)
endif()
target_include_directories(kbcc-predict INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(kbcc-predict INTERFACE cxx_std_20)
target_link_libraries(kbcc-predict INTERFACE xtensor)

if(kbcc_trains)
  add_library(kbcc INTERFACE)
  add_library(kbcc::kbcc ALIAS kbcc)
  target_link_libraries(kbcc INTERFACE kbcc-predict xtensor-blas LAPACK::LAPACK Threads::Threads)
endif()
