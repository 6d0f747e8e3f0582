kbcc_require(doctest doctest-dev doctest)

add_library(kbcc-test-main OBJECT support/main.cpp)
target_link_libraries(kbcc-test-main PUBLIC kbcc::kbcc doctest::doctest)
target_include_directories(kbcc-test-main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kbcc-test-main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS KBCC_DATA_DIR="${KBCC_DATA_DIR}")

# Drop FOLDER/NAME_test.cpp here and it runs, as the test FOLDER-NAME. The target test-FOLDER-NAME
# builds it alone. Its cases in the suite "data" read the public data sets; they are a test of
# their own, skipped where the data is absent.
#
# Instantiating a trainer takes most of a file's build time, so files can share the cost. Those
# with a line "// Bundle: A B" are compiled as one unit into the programs tests-A and tests-B, in
# place of their own. Names at file scope must then differ across the bundle. The first bundle
# runs as FOLDER-NAME, any other as FOLDER-NAME-B. These bundles have flags of their own:
set(flags_core -O1)
set(flags_io -O0)
set(flags_data -O0)
set(flags_unoptimized -O0)
set(flags_fast-math -O2 -ffast-math)

function(add_cases name program source)
  set(run ${program} --source-file=*/${source})
  add_test(NAME ${name} COMMAND ${run} --test-suite-exclude=data)
  file(STRINGS ${source} reads_data REGEX "TEST_SUITE\\(\"data\"\\)")
  if(reads_data)
    add_test(NAME ${name}-data COMMAND ${program} --test-suite=data --source-file=*/${source})
    set_tests_properties(${name}-data PROPERTIES SKIP_RETURN_CODE 77)
  else()
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endif()
endfunction()

function(add_to_bundle bundle source)
  if(NOT TARGET tests-${bundle})
    add_executable(tests-${bundle})
    target_link_libraries(tests-${bundle} PRIVATE kbcc-test-main)
    target_compile_options(tests-${bundle} PRIVATE ${flags_${bundle}})
    if(bundle STREQUAL "fit")
      target_link_libraries(tests-fit PRIVATE kbcc-shared-fit)
    endif()
    # clang-tidy sees each file through its own target.
    set_target_properties(tests-${bundle} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  endif()
  target_sources(tests-${bundle} PRIVATE ${source})
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "_test.cpp$" "" name ${source})
  string(REPLACE "/" "-" name ${name})
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE kbcc-test-main)

  file(STRINGS ${source} line REGEX "^// Bundle: " LIMIT_COUNT 1)
  if(NOT line)
    add_cases(${name} test-${name} ${source})
    continue()
  endif()
  set_target_properties(test-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  string(REGEX MATCHALL "[^ ]+" bundles ${line})
  list(SUBLIST bundles 2 -1 bundles)
  foreach(bundle IN LISTS bundles)
    add_to_bundle(${bundle} ${source})
    if(TEST ${name})
      add_cases(${name}-${bundle} tests-${bundle} ${source})
    else()
      add_cases(${name} tests-${bundle} ${source})
    endif()
  endforeach()
endforeach()

# For scripts/check_components.py, which needs NumPy.
kbcc_require(nlohmann_json nlohmann-json3-dev nlohmann_json)
add_executable(components-dump EXCLUDE_FROM_ALL analysis/components_dump.cpp)
target_link_libraries(components-dump PRIVATE kbcc::kbcc nlohmann_json::nlohmann_json)

add_test(NAME docs-snippets COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/docs/snippets.cmake)

# The file formats are checked against FANN itself.
kbcc_require(nlohmann_json nlohmann-json3-dev nlohmann_json)
find_library(KBCC_FANN_LIBRARY floatfann)
if(NOT KBCC_FANN_LIBRARY)
  message(FATAL_ERROR "kbcc's tests need FANN: install libfann-dev (Debian, Ubuntu).")
endif()
foreach(program tests-io test-io-fann_network test-io-model_file)
  target_link_libraries(${program} PRIVATE nlohmann_json::nlohmann_json ${KBCC_FANN_LIBRARY})
  target_compile_definitions(${program} PRIVATE KBCC_MODELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/io/models")
endforeach()

add_library(test-misuse OBJECT EXCLUDE_FROM_ALL misuse/policies.cpp)  # for clang-tidy
target_link_libraries(test-misuse PRIVATE kbcc::kbcc)
set(misuse 0)
foreach(policy IN ITEMS bias optimizer score loss)
  math(EXPR misuse "${misuse} + 1")
  add_test(NAME misuse-${policy} COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
    "-DINCLUDES=$<JOIN:$<TARGET_PROPERTY:test-misuse,INCLUDE_DIRECTORIES>,|>"
    -DMISUSE=${misuse} -DCONCEPT=${policy}_policy -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.cmake)
endforeach()
