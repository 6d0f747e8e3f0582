#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <filesystem>
#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--test-suite=data" &&
      !std::filesystem::exists(KBCC_DATA_DIR)) {
    std::cout << "skipped: no data sets in " << KBCC_DATA_DIR << '\n';
    return 77;
  }
  return doctest::Context(argc, argv).run();
}
