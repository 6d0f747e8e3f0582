# Each takes the path of a public data set, and exits with 77 if that file is absent.
foreach(pair IN ITEMS vowels=vowel-peterson-barney/pb52.csv
                      spoken_digits=spoken-digits/fsdd_cepstra.csv splice=splice/splice.data)
  string(REPLACE "=" ";" pair ${pair})
  list(POP_FRONT pair name file)
  add_executable(example-${name} ${name}.cpp)
  target_link_libraries(example-${name} PRIVATE kbcc-shared-fit nlohmann_json::nlohmann_json)
  add_test(NAME example-${name} COMMAND example-${name} "${KBCC_DATA_DIR}/${file}")
  set_tests_properties(example-${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
