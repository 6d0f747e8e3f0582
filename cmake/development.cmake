# Settings for kbcc's own programs. A project that embeds kbcc never reads this file.
set(KBCC_DATA_DIR "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
    "Public data sets; tests that need an absent one are skipped")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)

# With no build type, build as most users do.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()

# kbcc::fit and kbcc::minimize take most of a program's build time. Those that link this compile
# them once between them.
add_library(kbcc-shared-fit STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/shared_fit/shared_fit.cpp)
target_link_libraries(kbcc-shared-fit PUBLIC kbcc::kbcc)
target_compile_options(kbcc-shared-fit INTERFACE
  "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/shared_fit/shared_fit.hpp")
