#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string_view>
#include <vector>

#include <kbcc/data/table.hpp>

/// The program's one argument. Without that file it says where the data is published, and exits.
inline std::filesystem::path data_file(int argc, char** argv, std::string_view origin) {
  if (argc == 2 && std::filesystem::exists(argv[1])) return argv[1];
  std::cerr << "usage: " << argv[0] << " FILE\nFILE is " << origin << '\n';
  std::exit(77);
}

inline kbcc::table where(const kbcc::table& rows, const std::function<bool(std::size_t)>& wanted) {
  std::vector<std::size_t> found;
  for (std::size_t r = 0; r < rows.rows(); ++r)
    if (wanted(r)) found.push_back(r);
  return rows.select(found);
}
