find_package(benchmark REQUIRED)
find_library(FANN_LIBRARY floatfann REQUIRED)

add_executable(kbcc-benchmark micro/main.cpp micro/ours.cpp micro/limits.cpp micro/fann.cpp)
target_link_libraries(kbcc-benchmark PRIVATE kbcc::kbcc benchmark::benchmark ${FANN_LIBRARY})

add_executable(kbcc-transfer transfer.cpp)
target_link_libraries(kbcc-transfer PRIVATE kbcc-shared-fit)

add_executable(kbcc-exact exact.cpp)
target_link_libraries(kbcc-exact PRIVATE kbcc-shared-fit ${FANN_LIBRARY})

add_executable(kbcc-minimal minimal.cpp)
target_link_libraries(kbcc-minimal PRIVATE kbcc-shared-fit)

add_executable(kbcc-features features.cpp)
target_link_libraries(kbcc-features PRIVATE kbcc::kbcc)

add_executable(kbcc-predict-time predict_time.cpp)
target_link_libraries(kbcc-predict-time PRIVATE kbcc::predict)
