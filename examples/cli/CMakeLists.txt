kbcc_require(CLI11 libcli11-dev cli11)
kbcc_require(ZLIB zlib1g-dev zlib)
kbcc_require(Iconv libc6-dev libiconv)
find_path(KBCC_PROTOZERO_DIR protozero/pbf_writer.hpp)
if(NOT KBCC_PROTOZERO_DIR)
  message(FATAL_ERROR "The kbcc program needs protozero: install libprotozero-dev (Debian, Ubuntu).")
endif()

add_executable(kbcc-cli
  main.cpp train.cpp minimal.cpp predict.cpp test.cpp inspect.cpp export.cpp generate.cpp
  input.cpp files.cpp table_flags.cpp blas.cpp
  print.cpp confusion.cpp notes.cpp reports.cpp text.cpp)
target_include_directories(kbcc-cli SYSTEM PRIVATE ${KBCC_PROTOZERO_DIR})
set_target_properties(kbcc-cli PROPERTIES OUTPUT_NAME kbcc)
target_compile_definitions(kbcc-cli PRIVATE KBCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kbcc-cli PRIVATE
  kbcc-shared-fit CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB Iconv::Iconv)

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/cli/*_test.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test.sh" "cli-\\1" name ${script})
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:kbcc-cli> "${KBCC_DATA_DIR}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
