find_package(doctest REQUIRED)

add_library(kbcc-test-main OBJECT support/main.cpp)
target_link_libraries(kbcc-test-main PUBLIC kbcc::kbcc doctest::doctest)
target_include_directories(kbcc-test-main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kbcc-test-main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS KBCC_DATA_DIR="${KBCC_DATA_DIR}")

# Each FOLDER/NAME_test.cpp is one program, test-FOLDER-NAME. Its cases in the suite "data" read
# the public data sets; they are a test of their own, skipped where the data is absent.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "_test.cpp$" "" name ${source})
  string(REPLACE "/" "-" name ${name})
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE kbcc-test-main)
  add_test(NAME ${name} COMMAND test-${name} --test-suite-exclude=data)
  file(STRINGS ${source} reads_data REGEX "TEST_SUITE\\(\"data\"\\)")
  if(reads_data)
    add_test(NAME ${name}-data COMMAND test-${name} --test-suite=data)
    set_tests_properties(${name}-data PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()
