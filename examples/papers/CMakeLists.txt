kbcc_require(CLI11 libcli11-dev cli11)
find_path(KBCC_BOOST_MATH_DIR boost/math/distributions/fisher_f.hpp)
if(NOT KBCC_BOOST_MATH_DIR)
  message(FATAL_ERROR "The replications need Boost.Math: install libboost-math-dev (Debian, Ubuntu).")
endif()

add_executable(kbcc-papers main.cpp trainers.cpp)
target_include_directories(kbcc-papers SYSTEM PRIVATE ${KBCC_BOOST_MATH_DIR})
target_compile_definitions(kbcc-papers PRIVATE
  KBCC_CEPSTRA="${KBCC_DATA_DIR}/spoken-digits/fsdd_cepstra.csv")
target_link_libraries(kbcc-papers PRIVATE kbcc-shared-fit CLI11::CLI11)

foreach(part IN ITEMS quick speech scipy cepstra)
  add_test(NAME papers-${part} COMMAND bash ${PROJECT_SOURCE_DIR}/tests/papers/papers_test.sh
           ${part} $<TARGET_FILE:kbcc-papers> "${KBCC_DATA_DIR}/spoken-digits")
  set_tests_properties(papers-${part} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
