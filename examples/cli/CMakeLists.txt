find_package(CLI11 REQUIRED)

add_executable(kbcc-cli main.cpp train.cpp use.cpp files.cpp report.cpp)
set_target_properties(kbcc-cli PROPERTIES OUTPUT_NAME kbcc)
target_compile_definitions(kbcc-cli PRIVATE KBCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kbcc-cli PRIVATE kbcc::kbcc CLI11::CLI11 nlohmann_json::nlohmann_json)
