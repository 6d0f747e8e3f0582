kbcc_require(nlohmann_json nlohmann-json3-dev nlohmann_json)

# Each NAME.cpp here is a whole program, example-NAME, that fails if its result is wrong.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE kbcc::kbcc nlohmann_json::nlohmann_json)
  add_test(NAME example-${name} COMMAND example-${name})
endforeach()
add_subdirectory(cli)
