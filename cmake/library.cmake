# The two header-only targets: kbcc::predict needs xtensor alone, kbcc::kbcc trains too.
find_package(xtensor REQUIRED)
find_package(xtensor-blas REQUIRED)
find_package(LAPACK REQUIRED)
find_package(Threads REQUIRED)

add_library(kbcc-predict INTERFACE)
add_library(kbcc::predict ALIAS kbcc-predict)
target_include_directories(kbcc-predict INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(kbcc-predict INTERFACE cxx_std_20)
target_link_libraries(kbcc-predict INTERFACE xtensor)

add_library(kbcc INTERFACE)
add_library(kbcc::kbcc ALIAS kbcc)
target_link_libraries(kbcc INTERFACE kbcc-predict xtensor-blas LAPACK::LAPACK Threads::Threads)
