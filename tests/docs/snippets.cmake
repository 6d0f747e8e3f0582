# Fails unless each ```cpp block of README.md and docs/*.md appears, up to white space, in one file
# under examples/ or tests/, all of which the build compiles.
# Usage: cmake -DROOT=PROJECT_FOLDER -P snippets.cmake
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE programs ${ROOT}/examples/*.[ch]pp ${ROOT}/tests/*.[ch]pp)
set(compiled "")
foreach(program IN LISTS programs)
  file(READ ${program} code)
  string(REGEX REPLACE "[ \t\r\n]+" "" code "${code}")
  string(APPEND compiled "${code}\n")  # no block can match across the line break
endforeach()

file(GLOB pages RELATIVE ${ROOT} ${ROOT}/README.md ${ROOT}/docs/*.md)
foreach(page IN LISTS pages)
  file(READ ${ROOT}/${page} rest)
  while(rest MATCHES "```cpp[ \t\r]*\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} block)
    string(REGEX REPLACE "[ \t\r\n]+" "" code "${block}")
    string(FIND "${compiled}" "${code}" place)
    if(place EQUAL -1)
      message(SEND_ERROR "${page} shows C++ that no example or test compiles:\n${block}")
    endif()
  endwhile()
endforeach()
