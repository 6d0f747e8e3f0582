# Fails unless compiling policies.cpp with MISUSE gives one short error that names CONCEPT.
string(REPLACE "|" ";-I" includes "-I${INCLUDES}")
execute_process(
  COMMAND ${COMPILER} -std=c++20 -fsyntax-only -DMISUSE=${MISUSE} ${includes}
          ${CMAKE_CURRENT_LIST_DIR}/policies.cpp
  ERROR_VARIABLE said)
string(REGEX MATCHALL "error" errors "${said}")
string(REGEX MATCHALL "\n" lines "${said}")
list(LENGTH errors errors)
list(LENGTH lines lines)
if(NOT said MATCHES "${CONCEPT}" OR NOT said MATCHES "incomplete" OR errors EQUAL 0 OR lines GREATER 30)
  message(FATAL_ERROR "expected a short error about ${CONCEPT}, got ${lines} lines:\n${said}")
endif()
