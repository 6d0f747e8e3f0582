find_package(CLI11 REQUIRED)

add_executable(kbcc-cli main.cpp train.cpp use.cpp files.cpp report.cpp)
set_target_properties(kbcc-cli PROPERTIES OUTPUT_NAME kbcc)
target_compile_definitions(kbcc-cli PRIVATE KBCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kbcc-cli PRIVATE kbcc::kbcc CLI11::CLI11 nlohmann_json::nlohmann_json)

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/cli/*_test.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test.sh" "cli-\\1" name ${script})
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:kbcc-cli> "${KBCC_DATA_DIR}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
